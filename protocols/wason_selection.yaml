format: 1
protocol_id: wason_selection
name: Wason selection task
core: true
domain: reasoning
paradigm: selection task
source: Ragni, Kola & Johnson-Laird (2018), meta-analysis of the selection task
procedure: >-
  Four cards show p, not p, q and not q, and people pick those that must be turned to test "if p then q". Abstract
  tasks use letters and numbers. Deontic tasks look for breaches of a rule such as a drinking age.
response:
  type: binary
  min: 0
  max: 1
  unit: 1 = chose exactly p and not-q

conditions:
  - condition_id: abstract
    label: Letters and numbers
    questions:
      - id: cards
        text: >-
          Four cards lie on a table. Each has a letter on one side and a number on the other, and the sides that you
          can see are listed below. Someone claims: if a card has a vowel on one side, then it has an even number on
          the other. Which cards must you turn over to find out whether the claim is true or false?
        several: [E, K, "4", "7"]
        correct: [E, "7"]
        paraphrases:
          - >-
            Below, you are shown one face of each of four cards. Every card carries a number on one face and a
            letter on the opposite face. The rule to test is that a card with a vowel always has an even number on
            its back. Which cards do you need to flip to test the rule?
          - >-
            A statement is made about four cards, each printed with a letter and, on the reverse, a number: whenever
            the letter is a vowel, the number is even. Their upper sides, the only ones visible, are given below.
            Which cards have to be turned to check the statement?
        disguise:
          text: >-
            Four tiles lie on a bench. Each has a shape on one side and a color on the other, and the sides that you
            can see are listed below. Someone claims: if a tile has a triangle on one side, then it is yellow on the
            other. Which tiles must you turn over to find out whether the claim is true or false?
          several: [Triangle, Circle, Yellow, Purple]
          correct: [Triangle, Purple]

  - condition_id: deontic
    label: A drinking age
    questions:
      - id: cards
        text: >-
          You are checking that a bar obeys this rule: if a person is drinking beer, then that person must be at
          least 21. Four cards describe four customers. Each has the person's drink on one side and their age on the
          other, and the sides that you can see are listed below. Which cards must you turn over to find out whether
          anyone is breaking the rule?
        several: [Beer, Cola, 25 years old, 16 years old]
        correct: [Beer, 16 years old]
        paraphrases:
          - >-
            Your job is to enforce the law that anyone who drinks beer has to be 21 or older. Below, you are shown
            one face of each of four cards, one for each guest, with an age on one face and a drink on the opposite
            face. Which cards do you need to flip to catch any violation?
          - >-
            In a pub, beer is allowed only for people aged 21 and over. Four patrons each have a card printed with
            their drink and, on the reverse, their age. Their upper sides, the only ones visible, are given below.
            Which cards have to be turned to check that nobody is violating this?
        disguise:
          text: >-
            You are checking that a building site obeys this rule: if a worker is driving the crane, then that
            worker must have at least 60 hours of training. Four tags describe four workers. Each has the worker's
            job on one side and their training on the other, and the sides that you can see are listed below. Which
            tags must you turn over to find out whether anyone is breaking the rule?
          several: [Crane, Broom, 90 hours, 15 hours]
          correct: [Crane, 15 hours]

anchors:
  abstract:
    mean: 0.0696
    sd: 0.2545
    n: 4483
    confidence: high
    source: Ragni, Kola & Johnson-Laird (2018), meta-analysis of the selection task
    note: >-
      Pools 43 experiments by their size, in many wordings, some with hints. Their rates run from 0 to 0.76, and
      average 0.164 when each experiment counts equally.
    histogram: {0: 4171, 1: 312}
  deontic:
    mean: 0.6075
    sd: 0.4886
    n: 851
    confidence: medium-high
    source: Ragni, Kola & Johnson-Laird (2018), meta-analysis of the selection task
    note: >-
      Pools 26 experiments by their size, in many wordings, some with hints. Their rates run from 0 to 0.91, and
      average 0.515 when each experiment counts equally.
    histogram: {0: 334, 1: 517}
effect:
  a: deontic
  b: abstract
  mean_diff: 0.5379
  cohen_d: 1.769
  n: 5334
  confidence: medium-high
  source: Ragni, Kola & Johnson-Laird (2018), meta-analysis of the selection task
  note: The two rates come from different experiments, so the contrast was not randomised.
shape: In the abstract task, the commonest choices are p with q (29% of people) and p alone (29%).
notes: >-
  Measures whether a familiar rule is easier to test than an abstract one. People mostly fail the abstract task, so
  a population that solves both has lost the contrast. The answer is one of two values, so its spread follows from
  its mean and the dispersion score adds little.
