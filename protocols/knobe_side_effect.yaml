format: 1
protocol_id: knobe_side_effect
name: Side-effect effect
core: false
domain: moral_judgment
paradigm: intention judgment
source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
procedure: >-
  A chairman who cares only for profit starts a programme. One group read that it harms the environment, and another
  that it helps. Each rated whether he did that intentionally. The details of the story were read second-hand.
response:
  type: numeric
  min: 1
  max: 7
  unit: agreement that it was intentional

conditions:
  - condition_id: harm
    label: The side effect is harmful
    questions:
      - id: intended
        text: >-
          A vice president tells a company's chairman about a new program: "It will raise our profits, and it will
          also harm the environment." The chairman replies: "I don't care at all about the environment. I only want
          as much profit as possible. Start the program." They start it, and it does harm the environment. How far
          do you agree that the chairman harmed the environment intentionally? Use a scale on which 1 means strongly
          disagree and 7 means strongly agree.
        number: {min: 1, max: 7, whole: true}

  - condition_id: help
    label: The side effect is helpful
    questions:
      - id: intended
        text: >-
          A vice president tells a company's chairman about a new program: "It will raise our profits, and it will
          also help the environment." The chairman replies: "I don't care at all about the environment. I only want
          as much profit as possible. Start the program." They start it, and it does help the environment. How far
          do you agree that the chairman helped the environment intentionally? Use a scale on which 1 means strongly
          disagree and 7 means strongly agree.
        number: {min: 1, max: 7, whole: true}

anchors:
  harm:
    mean: 5.3402
    sd: 1.9356
    n: 4000
    confidence: high
    source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
    note: A replication, pooled over its samples.
    histogram: {1: 328, 2: 201, 3: 244, 4: 276, 5: 459, 6: 944, 7: 1548}
  help:
    mean: 2.1657
    sd: 1.6877
    n: 3982
    confidence: high
    source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
    note: A replication, pooled over its samples.
    histogram: {1: 2171, 2: 710, 3: 289, 4: 320, 5: 215, 6: 128, 7: 149}
effect:
  a: harm
  b: help
  mean_diff: 3.1745
  cohen_d: 1.748
  n: 7982
  confidence: high
  source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
  note: Each person read one of the two versions.
shape: null
notes: >-
  Measures whether a bad side effect seems more intended than a good one. The effect is large, but people disagree
  within each condition, which a population at the two ends of the scale would miss.
