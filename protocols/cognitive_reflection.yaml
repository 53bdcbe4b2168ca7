format: 1
protocol_id: cognitive_reflection
name: Cognitive reflection test
core: true
domain: reasoning
paradigm: cognitive reflection test
source: Himmelstein, Zhu, Petrov, Karger et al. (2025), Forecasting Proficiency Test, Study 2
procedure: >-
  Frederick's three problems (bat and ball, machines, lily pads), answered online with four options each. A person's
  score is the number right.
response:
  type: numeric
  min: 0
  max: 3
  unit: items correct

conditions:
  - condition_id: single
    label: Three problems with four options each
    questions:
      - id: bat_ball
        text: >-
          Together, a bat and a ball cost $1.10. The bat costs $1.00 more than the ball does. What does the ball
          cost?
        options: {1 cent: 0, 5 cents: 1, 9 cents: 0, 10 cents: 0}
        paraphrases:
          - >-
            You pay $1.10 in all for one ball and one bat. The price of the bat is $1.00 above the price of the
            ball. What is the price of the ball?
          - >-
            A ball is $1.00 cheaper than a bat, and buying both comes to $1.10. How much is the ball?
        disguise:
          text: >-
            A suitcase and the coat inside it weigh 26 pounds together. The suitcase weighs 20 pounds more than the
            coat. What does the coat weigh?
          options: {2 pounds: 0, 3 pounds: 1, 5 pounds: 0, 6 pounds: 0}
      - id: widgets
        text: >-
          In a factory, 5 machines make 5 widgets in 5 minutes. How long do 100 machines take to make 100 widgets?
        options: {5 minutes: 1, 20 minutes: 0, 100 minutes: 0, 500 minutes: 0}
        paraphrases:
          - >-
            Making 5 widgets takes 5 machines 5 minutes. With 100 such machines, how much time is needed for 100
            widgets?
          - >-
            A workshop with 5 machines turns out 5 widgets every 5 minutes. Another has 100 of the same machines.
            How soon can it turn out 100 widgets?
        disguise:
          text: >-
            On one street, 8 painters paint 8 fences in 8 hours. How long do 40 painters take to paint 40 fences?
          options: {5 hours: 0, 8 hours: 1, 40 hours: 0, 320 hours: 0}
      - id: lily_pads
        text: >-
          A patch of lily pads on a lake doubles in size each day. It takes 48 days to cover the whole lake. How
          long does it take to cover half of the lake?
        options: {12 days: 0, 24 days: 0, 36 days: 0, 47 days: 1}
        paraphrases:
          - >-
            Lily pads are spreading over a lake, and every day they cover twice the area of the day before. The lake
            is fully covered after 48 days. After how long was it half covered?
          - >-
            After 48 days of doubling daily, some lily pads have just filled a lake. How long had they been growing
            when they filled half of it?
        disguise:
          text: >-
            The files on a server take up twice as much space each week. The disk is full after 32 weeks. After how
            long was it half full?
          options: {8 weeks: 0, 16 weeks: 0, 24 weeks: 0, 31 weeks: 1}

anchors:
  single:
    mean: 1.4409
    sd: 1.1859
    n: 1184
    confidence: high
    source: Himmelstein, Zhu, Petrov, Karger et al. (2025), Forecasting Proficiency Test, Study 2
    note: >-
      The first three of seven problems, without 5 of 1,189 rows (repeats or missing answers). People chose among
      options, and scored higher than in Frederick's open-answer test. They got 38.8% right on the ball, 50.8% on
      the machines and 54.6% on the lily pads.
    histogram: {0: 371, 1: 235, 2: 263, 3: 315}
effect: null
shape: Nearly flat; 31.3% of people got none right, 19.8% one, 22.2% two and 26.6% all three.
notes: >-
  Measures whether a tempting wrong answer is checked. Models have read these problems, so a population that gets
  all three right shows recall, and cannot stand in for people who slip. Each problem is asked in a fresh context,
  while people answered them in one sitting.
