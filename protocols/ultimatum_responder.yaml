format: 1
protocol_id: ultimatum_responder
name: Ultimatum game, responder
core: true
domain: social_preferences
paradigm: ultimatum game
source: >-
  MobLab data of Mei, Xie, Yuan & Jackson (2024), PNAS, as released with Xie, Mei, Yuan & Jackson (2025),
  arXiv:2503.15752
procedure: >-
  A player states in advance the smallest offer out of 100 that they would accept. If the offer is lower, both get
  nothing. The players were mostly students on the MobLab platform. Their screens and real stakes are unknown, so
  the rules follow the authors' prompts for language models.
setting: >-
  A game that people, mostly students, played on a software platform. Whether anything real was at stake is not known.
response:
  type: numeric
  min: 0
  max: 100
  unit: smallest acceptable offer out of 100

conditions:
  - condition_id: single
    label: Name the least you would accept of $100
    questions:
      - id: least
        text: >-
          You and a stranger have $100 to divide. The stranger will propose how much you get, and would keep the
          rest. Before you see the proposal, you state the smallest amount you would accept. If the proposal is at
          least that much, the money is divided as proposed. If it is less, you both get nothing. What is the
          smallest number of dollars you would accept?
        number: {min: 0, max: 100, whole: true}
        paraphrases:
          - >-
            Someone you do not know is about to offer you part of $100 and keep the remainder. You must set your
            minimum now. An offer that meets your minimum goes through. An offer below it is refused, and each of
            you ends up with $0. How many dollars do you set as your minimum?
          - >-
            An anonymous partner chooses how to split $100 between the two of you. You decide ahead of time how low
            your share may go. If your partner gives you less than that, all the money is lost to both of you.
            Otherwise the split stands. What is the lowest share, in dollars, that you will agree to?
        disguise:
          text: >-
            An orchard will let you and a picker you have never met take home 60 baskets of fruit, provided you
            agree on the shares. The other picker writes down once how many baskets you get, and would take the
            rest. Without seeing that, you write down the fewest baskets you would settle for. If you were given
            fewer, the orchard keeps all the fruit. What is the fewest baskets you would settle for?
          number: {min: 0, max: 60, whole: true, times: 1.6666666666666667}

anchors:
  single:
    mean: 34.9025
    sd: 20.306
    n: 5291
    confidence: high
    source: >-
      MobLab data of Mei, Xie, Yuan & Jackson (2024), PNAS, as released with Xie, Mei, Yuan & Jackson (2025),
      arXiv:2503.15752
    note: Each player's first round only.
    histogram: {
      0: 230, 1: 475, 2: 19, 3: 12, 4: 3, 5: 61, 6: 11, 7: 7, 8: 7, 9: 9, 10: 155, 11: 10, 12: 5, 13: 3, 14: 1,
      15: 67, 16: 5, 17: 7, 18: 5, 19: 9, 20: 244, 21: 10, 22: 8, 23: 9, 24: 13, 25: 204, 26: 3, 27: 8, 28: 10,
      29: 16, 30: 386, 31: 30, 32: 19, 33: 48, 34: 16, 35: 197, 36: 35, 37: 11, 38: 34, 39: 31, 40: 660, 41: 33,
      42: 38, 43: 19, 44: 26, 45: 254, 46: 31, 47: 29, 48: 40, 49: 149, 50: 1121, 51: 84, 52: 13, 53: 15, 54: 5,
      55: 37, 56: 15, 57: 11, 58: 7, 59: 7, 60: 48, 61: 6, 62: 5, 63: 2, 64: 2, 65: 12, 66: 12, 67: 3, 68: 2, 69: 8,
      70: 21, 71: 3, 72: 2, 73: 1, 74: 1, 75: 8, 76: 5, 80: 11, 81: 1, 82: 3, 83: 3, 84: 2, 85: 2, 86: 1, 88: 2,
      89: 2, 90: 6, 91: 1, 92: 1, 93: 1, 94: 2, 95: 1, 97: 1, 98: 1, 99: 18, 100: 64
      }
effect: null
shape: Peaks at 50 (21.2% of people), 40 (12.5%), 1 (9.0%), 30 (7.3%) and 0 (4.3%).
notes: >-
  Measures the will to pay to refuse an unfair share. A population that accepts anything plays the textbook
  solution, as only a minority of people do.
