format: 1
protocol_id: endowment_effect
name: Endowment effect
core: true
domain: heuristics_biases
paradigm: exchange of goods
source: List (2003), Does market experience eliminate market anomalies?, Quarterly Journal of Economics
procedure: >-
  Visitors to a sports-card show were given, at random, one of two real baseball collectibles of about equal value,
  and could swap it for the other. Good A was a ticket stub from Cal Ripken Jr.'s record game, and good B a souvenir
  of Nolan Ryan's 300th win.
setting: >-
  In person, with real goods. The text describes what happened to each person, and the answer is what they actually
  did.
response:
  type: binary
  min: 0
  max: 1
  unit: 1 = leaves with good A

conditions:
  - condition_id: endowed_a
    label: Given the ticket stub (good A)
    questions:
      - id: swap
        text: >-
          At a sports-card show, you fill in a short survey and are given a gift for your time: a ticket stub from
          Cal Ripken Jr.'s record-breaking baseball game. It is now yours and you are holding it. The researcher
          then shows you a souvenir of Nolan Ryan's 300th baseball win, which has about the same market value, and
          offers to trade it for your gift. Do you keep your gift or swap it?
        options: {Keep: 1, Swap: 0}
        paraphrases:
          - >-
            You are visiting a show for sports collectors. As thanks for answering some questions, you receive a
            ticket stub from Cal Ripken Jr.'s record-breaking baseball game. A little later you are told that you
            may exchange it for a souvenir of Nolan Ryan's 300th baseball win. The two sell for roughly the same
            price. What do you do with the one you were given?
          - >-
            You own a ticket stub from Cal Ripken Jr.'s record-breaking baseball game, handed to you minutes ago for
            taking part in a survey at a sports memorabilia fair. Before you leave, you get the chance to give it
            back and take a souvenir of Nolan Ryan's 300th baseball win instead. Dealers price them about equally.
            What do you do with yours?
        disguise:
          text: >-
            At a garden fair, you help carry some boxes and are thanked with a blue watering can. It is now yours
            and you are holding it. The organizer then shows you a pair of pruning shears, and offers to trade it
            for your gift. Each costs about $14. Do you keep your gift or swap it?
          options: {Keep: 1, Swap: 0}

  - condition_id: endowed_b
    label: Given the souvenir (good B)
    questions:
      - id: swap
        text: >-
          At a sports-card show, you fill in a short survey and are given a gift for your time: a souvenir of Nolan
          Ryan's 300th baseball win. It is now yours and you are holding it. The researcher then shows you a ticket
          stub from Cal Ripken Jr.'s record-breaking baseball game, which has about the same market value, and
          offers to trade it for your gift. Do you keep your gift or swap it?
        options: {Keep: 0, Swap: 1}
        paraphrases:
          - >-
            You are visiting a show for sports collectors. As thanks for answering some questions, you receive a
            souvenir of Nolan Ryan's 300th baseball win. A little later you are told that you may exchange it for a
            ticket stub from Cal Ripken Jr.'s record-breaking baseball game. The two sell for roughly the same
            price. What do you do with the one you were given?
          - >-
            You own a souvenir of Nolan Ryan's 300th baseball win, handed to you minutes ago for taking part in a
            survey at a sports memorabilia fair. Before you leave, you get the chance to give it back and take a
            ticket stub from Cal Ripken Jr.'s record-breaking baseball game instead. Dealers price them about
            equally. What do you do with yours?
        disguise:
          text: >-
            At a garden fair, you help carry some boxes and are thanked with a pair of pruning shears. It is now
            yours and you are holding it. The organizer then shows you a blue watering can, and offers to trade it
            for your gift. Each costs about $14. Do you keep your gift or swap it?
          options: {Keep: 0, Swap: 1}

anchors:
  endowed_a:
    mean: 0.8
    sd: 0.4058
    n: 35
    confidence: approximate
    source: List (2003), Does market experience eliminate market anomalies?, Quarterly Journal of Economics
    note: Visitors who were not dealers. The sample is small.
    histogram: {0: 7, 1: 28}
  endowed_b:
    mean: 0.2564
    sd: 0.4424
    n: 39
    confidence: approximate
    source: List (2003), Does market experience eliminate market anomalies?, Quarterly Journal of Economics
    note: Visitors who were not dealers. The sample is small.
    histogram: {0: 29, 1: 10}
effect:
  a: endowed_a
  b: endowed_b
  mean_diff: 0.5436
  cohen_d: 1.278
  n: 74
  confidence: approximate
  source: List (2003), Does market experience eliminate market anomalies?, Quarterly Journal of Economics
  note: Two small groups, of 35 and 39. Professional dealers showed a much smaller effect.
shape: null
notes: >-
  Measures whether owning a thing makes people prefer it. If it did not, the same share would leave with good A in
  both conditions. The human samples are small, and their goods were real. The answer is one of two values, so its
  spread follows from its mean and the dispersion score adds little.
