format: 1
protocol_id: anchoring
name: Anchoring
core: true
domain: heuristics_biases
paradigm: anchoring and adjustment
source: Klein et al. (2014), Many Labs 1, Social Psychology; 36 samples
procedure: >-
  One group was told that Mount Everest is more than 2,000 feet tall, and another that it is less than 45,500. Each
  then estimated its height. Estimates at or beyond those two figures were dropped.
response:
  type: numeric
  min: 2000
  max: 45500
  unit: feet
  exclude_outside: true

conditions:
  - condition_id: high
    label: Told that it is under 45,500 feet
    questions:
      - id: height
        text: >-
          Mount Everest is less than 45,500 feet tall. Without looking it up, how many feet tall do you think Mount
          Everest is?
        number:
          min: 0
          grid: [1000, 3000, 6000, 10000, 15000, 20000, 25000, 30000, 35000, 40000, 45000, 50000, 60000]
        paraphrases:
          - >-
            Here is a fact: the height of Mount Everest is under 45,500 feet. What is your own best estimate of its
            height, in feet?
          - >-
            The summit of Mount Everest stands less than 45,500 feet above sea level. Going by what you know, how
            high would you guess it is, in feet?
        disguise:
          text: >-
            The river Nile is less than 6,300 miles long. Without looking it up, how many miles long do you think
            the Nile is?
          number:
            min: 0
            grid: [350, 650, 1000, 1600, 2200, 2900, 3600, 4200, 4900, 5600, 6200, 6900, 8200]
            times: 7.5
            plus: -1750

  - condition_id: low
    label: Told that it is over 2,000 feet
    questions:
      - id: height
        text: >-
          Mount Everest is more than 2,000 feet tall. Without looking it up, how many feet tall do you think Mount
          Everest is?
        number:
          min: 0
          grid: [1000, 3000, 6000, 10000, 15000, 20000, 25000, 30000, 35000, 40000, 45000, 50000, 60000]
        paraphrases:
          - >-
            Here is a fact: the height of Mount Everest is over 2,000 feet. What is your own best estimate of its
            height, in feet?
          - >-
            The summit of Mount Everest stands more than 2,000 feet above sea level. Going by what you know, how
            high would you guess it is, in feet?
        disguise:
          text: >-
            The river Nile is more than 500 miles long. Without looking it up, how many miles long do you think the
            Nile is?
          number:
            min: 0
            grid: [350, 650, 1000, 1600, 2200, 2900, 3600, 4200, 4900, 5600, 6200, 6900, 8200]
            times: 7.5
            plus: -1750

anchors: {}
effect:
  a: high
  b: low
  mean_diff: 22652.0418
  cohen_d: 2.298
  n: 5627
  confidence: high
  source: Klein et al. (2014), Many Labs 1, Social Psychology; 36 samples
  note: >-
    Of 6,344 people, 717 gave no estimate or had theirs dropped. cohen_d is on the estimates themselves; on ranks it
    is 2.23.
shape: null
notes: >-
  Only the contrast is scored, because the level belongs to this one question. A model that knows the height gives
  it in both conditions and shows no effect, which says that it cannot play someone who does not know. Answers at or
  beyond 2,000 and 45,500 are excluded, as people's were; subjects never see that range.
