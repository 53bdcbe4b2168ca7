format: 1
protocol_id: relative_savings
name: Relative savings
core: false
domain: heuristics_biases
paradigm: mental accounting
source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
procedure: >-
  People buying a vase and a wall hanging said whether they would drive 20 minutes to save $10 on the hanging. For
  one group it cost $30 and the vase $250; for another the prices were swapped. The details of the story were read
  second-hand.
response:
  type: binary
  min: 0
  max: 1
  unit: 1 = would make the trip

conditions:
  - condition_id: cheap
    label: Save $10 on $30
    questions:
      - id: trip
        text: >-
          You are in a store, about to buy a ceramic vase for $250 and a wall hanging for $30. The salesperson tells
          you that the same wall hanging is on sale for $20 at another branch, a 20-minute drive away. Would you
          make the trip to the other branch?
        options: {"Yes": 1, "No": 0}

  - condition_id: expensive
    label: Save $10 on $250
    questions:
      - id: trip
        text: >-
          You are in a store, about to buy a ceramic vase for $30 and a wall hanging for $250. The salesperson tells
          you that the same wall hanging is on sale for $240 at another branch, a 20-minute drive away. Would you
          make the trip to the other branch?
        options: {"Yes": 1, "No": 0}

anchors:
  cheap:
    mean: 0.4938
    sd: 0.5
    n: 3609
    confidence: high
    source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
    note: A replication, pooled over its samples.
    histogram: {0: 1827, 1: 1782}
  expensive:
    mean: 0.3211
    sd: 0.467
    n: 3619
    confidence: high
    source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
    note: A replication, pooled over its samples.
    histogram: {0: 2457, 1: 1162}
effect:
  a: cheap
  b: expensive
  mean_diff: 0.1727
  cohen_d: 0.357
  n: 7228
  confidence: high
  source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
  note: Each person read one of the two versions.
shape: null
notes: >-
  Measures whether a saving is judged as a share of the price. The trip saves $10 either way, so a population that
  only does the sum shows no effect. The answer is one of two values, so its spread follows from its mean and the
  dispersion score adds little.
