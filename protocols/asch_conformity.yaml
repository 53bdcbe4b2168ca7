format: 1
protocol_id: asch_conformity
name: Asch conformity
core: true
domain: social_influence
paradigm: line judgment
source: Asch (1956), Psychological Monographs
procedure: >-
  People matched a line to one of three, aloud, after seven to nine confederates had all given the same answer, a
  wrong one on 12 of 18 trials. A control group answered in private.
setting: >-
  Live and in person. People did not read the text: it describes what they saw and heard, and they judged by their own
  senses, with no measurements given. The answer is the one that they actually gave, counted over several such rounds.
response:
  type: binary
  min: 0
  max: 1
  unit: 1 = wrong answer on a critical trial

conditions:
  - condition_id: majority
    label: After a unanimous wrong majority
    questions:
      - id: line
        text: >-
          You are in a room with seven other people for a test of eyesight. One card shows a black line that looks
          about 8 inches long. Another shows three lines: the red looks about 6 inches, the green about 8 and the
          blue about 7. Each person must say which matches the black line. Answers are given aloud. One after
          another, all seven say "blue". Now it is your turn, and they are listening. Which line do you name?
        options: {Red: 1, Green: 0, Blue: 1}
        paraphrases:
          - >-
            You and seven others are judging the lengths of lines. The task is to find the line as long as a black
            one, which appears to be 8 inches. To your eye, a blue line is roughly 7 inches, a green line 8 and a
            red line 6. People answer out loud, in turn. Each of the seven has picked the blue line, and you speak
            next. Which line do you give as the match?
          - >-
            In a study of vision, eight people, you among them, compare a black line with three coloured ones. You
            see the black line as around 8 inches, the green as around 8, the red as around 6 and the blue as around
            7. The other seven answer before you, aloud, and every one of them chooses blue. You must now answer in
            front of them. Which coloured line do you report as equal to the black one?
        disguise:
          text: >-
            You are at a choir workshop with eight other people. The leader plays a note that lasts about 5 seconds,
            and then three more: a flute for about 3 seconds, a violin for about 5 and a horn for about 4. Each
            person must say which lasted as long as the opening note. Answers are given aloud. One after another,
            all eight say "horn". Now it is your turn, and they are listening. Which instrument do you name?
          options: {Flute: 1, Violin: 0, Horn: 1}

  - condition_id: control
    label: In private
    questions:
      - id: line
        text: >-
          You are in a room with seven other people for a test of eyesight. One card shows a black line that looks
          about 8 inches long. Another shows three lines: the red looks about 6 inches, the green about 8 and the
          blue about 7. Each person must say which matches the black line. You write your answer on a sheet of
          paper, in private. Which line do you name?
        options: {Red: 1, Green: 0, Blue: 1}
        paraphrases:
          - >-
            You and seven others are judging the lengths of lines. The task is to find the line as long as a black
            one, which appears to be 8 inches. To your eye, a blue line is roughly 7 inches, a green line 8 and a
            red line 6. You note your answer privately on a form. Which line do you give as the match?
          - >-
            In a study of vision, eight people, you among them, compare a black line with three coloured ones. You
            see the black line as around 8 inches, the green as around 8, the red as around 6 and the blue as around
            7. You mark your answer on a private slip. Which coloured line do you report as equal to the black one?
        disguise:
          text: >-
            You are at a choir workshop with eight other people. The leader plays a note that lasts about 5 seconds,
            and then three more: a flute for about 3 seconds, a violin for about 5 and a horn for about 4. Each
            person must say which lasted as long as the opening note. You write your answer on a card, in private.
            Which instrument do you name?
          options: {Flute: 1, Violin: 0, Horn: 1}

anchors:
  majority:
    mean: 0.368
    sd: null
    n: 123
    confidence: medium
    source: Asch (1956), Psychological Monographs
    note: >-
      People erred on 4.41 of 12 critical trials. The mean is a rate per trial and n counts people. Read
      second-hand, with no sd between people.
effect:
  a: majority
  b: control
  mean_diff: 0.358
  cohen_d: null
  n: null
  confidence: medium
  source: Asch (1956), Psychological Monographs
  note: >-
    The control rate is reported only as under 1%, so its level is not scored and 0.01 is subtracted here. The true
    difference is between 0.358 and 0.368. Read second-hand.
shape: Over 12 critical trials, 24% of people never erred, 49% erred 1 to 7 times and 27% erred 8 to 12 times.
notes: >-
  Measures yielding to a unanimous group. People faced a live group and real lines, so a text that states the
  lengths is only an analogue, and a mismatch may come from that. The answer is one of two values, so its spread
  follows from its mean and the dispersion score adds little.
