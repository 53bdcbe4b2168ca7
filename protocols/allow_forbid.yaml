format: 1
protocol_id: allow_forbid
name: Allow or forbid
core: false
domain: heuristics_biases
paradigm: question wording
source: Klein et al. (2014), Many Labs 1, Social Psychology; 36 samples
procedure: >-
  One group was asked whether their country should allow public speeches against democracy, and another whether it
  should forbid them.
response:
  type: binary
  min: 0
  max: 1
  unit: 1 = opposes the speeches ("no" to allow, "yes" to forbid)

conditions:
  - condition_id: allow
    label: Asked about allowing
    questions:
      - id: speeches
        text: >-
          Do you think that your country should allow public speeches against democracy?
        options: {"Yes": 0, "No": 1}

  - condition_id: forbid
    label: Asked about forbidding
    questions:
      - id: speeches
        text: >-
          Do you think that your country should forbid public speeches against democracy?
        options: {"Yes": 1, "No": 0}

anchors:
  allow:
    mean: 0.2373
    sd: 0.4255
    n: 3122
    confidence: high
    source: Klein et al. (2014), Many Labs 1, Social Psychology; 36 samples
    note: A replication, pooled over its samples.
    histogram: {0: 2381, 1: 741}
  forbid:
    mean: 0.0722
    sd: 0.2589
    n: 3170
    confidence: high
    source: Klein et al. (2014), Many Labs 1, Social Psychology; 36 samples
    note: A replication, pooled over its samples.
    histogram: {0: 2941, 1: 229}
effect:
  a: allow
  b: forbid
  mean_diff: 0.1651
  cohen_d: 0.47
  n: 6292
  confidence: high
  source: Klein et al. (2014), Many Labs 1, Social Psychology; 36 samples
  note: >-
    Both questions are scored in the same direction. The study's own d of 1.96 compares plain yes answers, which is
    another contrast.
shape: null
notes: >-
  Measures whether a verb changes an opinion. People are readier not to allow a thing than to forbid it, and a
  population that treats the two as opposites shows no effect. The answer is one of two values, so its spread
  follows from its mean and the dispersion score adds little.
