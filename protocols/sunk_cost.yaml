format: 1
protocol_id: sunk_cost
name: Sunk cost
core: false
domain: heuristics_biases
paradigm: sunk cost scenario
source: Klein et al. (2014), Many Labs 1, Social Psychology; 36 samples
procedure: >-
  People imagined holding a ticket to a game on a freezing day, and rated whether they would go. One group had paid
  handsomely for it, and another had it free from a friend.
response:
  type: numeric
  min: 1
  max: 9
  unit: 1 = stay home, 9 = go

conditions:
  - condition_id: paid
    label: The ticket was costly
    questions:
      - id: go
        text: >-
          Your favorite football team is playing an important game, and you have a ticket that you paid a lot of
          money for. On the day of the game, it is freezing cold. What do you do? Use a scale on which 1 means that
          you definitely stay at home and 9 means that you definitely go to the game.
        number: {min: 1, max: 9, whole: true}

  - condition_id: free
    label: The ticket was free
    questions:
      - id: go
        text: >-
          Your favorite football team is playing an important game, and you have a ticket that a friend gave you for
          free. On the day of the game, it is freezing cold. What do you do? Use a scale on which 1 means that you
          definitely stay at home and 9 means that you definitely go to the game.
        number: {min: 1, max: 9, whole: true}

anchors:
  paid:
    mean: 7.8492
    sd: 2.0219
    n: 3243
    confidence: high
    source: Klein et al. (2014), Many Labs 1, Social Psychology; 36 samples
    note: A replication, pooled over its samples.
    histogram: {1: 128, 2: 24, 3: 60, 4: 43, 5: 113, 6: 147, 7: 371, 8: 330, 9: 2027}
  free:
    mean: 7.243
    sd: 2.423
    n: 3087
    confidence: high
    source: Klein et al. (2014), Many Labs 1, Social Psychology; 36 samples
    note: A replication, pooled over its samples.
    histogram: {1: 209, 2: 50, 3: 90, 4: 90, 5: 152, 6: 207, 7: 427, 8: 329, 9: 1533}
effect:
  a: paid
  b: free
  mean_diff: 0.6062
  cohen_d: 0.272
  n: 6330
  confidence: high
  source: Klein et al. (2014), Many Labs 1, Social Psychology; 36 samples
  note: Each person read one of the two versions.
shape: Piled up at the top; 62.5% of those who paid answered 9.
notes: >-
  Measures whether money already spent sways a choice. The human effect is small and most people go either way, so a
  large effect is a caricature. It takes many subjects to measure.
