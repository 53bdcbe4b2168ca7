format: 1
protocol_id: less_is_better
name: Less is better
core: false
domain: heuristics_biases
paradigm: separate evaluation
source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
procedure: >-
  People rated the generosity of a friend's goodbye gift. For one group it was a $90 scarf from a range of $10 to
  $100, and for another a $110 coat from a range of $100 to $1,000. The details of the story were read second-hand.
response:
  type: numeric
  min: 0
  max: 6
  unit: generosity rating

conditions:
  - condition_id: scarf
    label: A costly scarf
    questions:
      - id: generous
        text: >-
          You are about to move abroad, and a friend gives you a goodbye gift: a wool scarf from a nearby department
          store. The store's wool scarves cost from $10 to $100. The one your friend bought you cost $90. How
          generous was your friend? Use a scale on which 0 means not generous at all and 6 means extremely generous.
        number: {min: 0, max: 6, whole: true}

  - condition_id: coat
    label: A cheap coat
    questions:
      - id: generous
        text: >-
          You are about to move abroad, and a friend gives you a goodbye gift: a wool coat from a nearby department
          store. The store's wool coats cost from $100 to $1,000. The one your friend bought you cost $110. How
          generous was your friend? Use a scale on which 0 means not generous at all and 6 means extremely generous.
        number: {min: 0, max: 6, whole: true}

anchors:
  scarf:
    mean: 5.5049
    sd: 0.8867
    n: 3850
    confidence: high
    source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
    note: The scale starts at 0, but the authors kept only ratings above 0. A simulated 0 is still scored.
    histogram: {1: 11, 2: 39, 3: 148, 4: 244, 5: 763, 6: 2645}
  coat:
    mean: 4.6146
    sd: 1.3407
    n: 3796
    confidence: high
    source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
    note: The scale starts at 0, but the authors kept only ratings above 0. A simulated 0 is still scored.
    histogram: {1: 107, 2: 205, 3: 456, 4: 756, 5: 1024, 6: 1248}
effect:
  a: scarf
  b: coat
  mean_diff: 0.8903
  cohen_d: 0.784
  n: 7646
  confidence: high
  source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
  note: Each person rated one of the two gifts.
shape: null
notes: >-
  Measures whether a gift is judged against others of its kind. People find the cheaper gift more generous; a
  population that goes by price has the wrong sign.
