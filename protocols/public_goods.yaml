format: 1
protocol_id: public_goods
name: Public goods game
core: true
domain: social_preferences
paradigm: public goods game
source: >-
  Drouvelis, Ioannidis & Kallbekken (2024), Monetary vs. hypothetical incentives: public good games without and with
  punishment
procedure: >-
  Three people hold 20 points each and contribute once. Every member receives half of the group's total, and nobody
  can punish. A point paid about GBP 0.05. These rules were inferred from the study's codebook and agree with its
  payoffs.
setting: >-
  An experiment in which people were paid real money according to the decisions made.
response:
  type: numeric
  min: 0
  max: 20
  unit: points contributed out of 20

conditions:
  - condition_id: single
    label: Contribute from 20 points in a group of three
    questions:
      - id: contribute
        text: >-
          You are in a group with two strangers. Each of you has 20 points, worth about 5 British pence each.
          Everyone privately decides, once, how many points to put into a group project, and keeps the rest. Each of
          the three members then receives half a point for every point in the project, whoever put it in. How many
          points do you put into the project?
        number: {min: 0, max: 20, whole: true}
        paraphrases:
          - >-
            Three people who do not know each other, you among them, get 20 points apiece. A point pays about 5
            British pence. At the same time, each chooses how much to add to a shared account. Your earnings are the
            points you held back plus 0.5 times the account's total, and the same goes for the others. There is one
            round. How many points do you add to the account?
          - >-
            You have 20 points, to be cashed at about 5 British pence a point, and so do two anonymous others. Any
            points that the three of you place in a common pot are multiplied by 1.5 and shared equally among all
            three. Points you do not place stay yours. You each decide once, in private. How many points do you
            place in the pot?
        disguise:
          text: >-
            You and two growers you have never met each have 80 sacks of seed. Each decides in private, for this
            season only, how many sacks to sow in a joint field, and keeps the rest. Every 2 sacks sown there yield
            3 sacks, and the harvest is divided equally among the three of you, whoever sowed it. How many sacks do
            you sow in the joint field?
          number:
            min: 0
            max: 80
            whole: true
            grid: [0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60, 64, 68, 72, 76, 80]
            times: 0.25

anchors:
  single:
    mean: 8.9325
    sd: 5.459
    n: 252
    confidence: medium-high
    source: >-
      Drouvelis, Ioannidis & Kallbekken (2024), Monetary vs. hypothetical incentives: public good games without and
      with punishment
    note: The people who finished the paid game without punishment.
    histogram: {
      0: 19, 1: 3, 2: 4, 3: 4, 4: 3, 5: 56, 6: 7, 7: 9, 8: 19, 9: 2, 10: 68, 12: 9, 13: 4, 14: 2, 15: 13, 18: 1,
      20: 29
      }
effect: null
shape: Peaks at 0 (7.5% of people), 5 (22.2%), 10 (27.0%) and 20 (11.5%).
notes: >-
  Measures contributions when keeping everything pays best and giving everything is best for the group. People range
  from nothing to all; a population that always gives half hides that.
