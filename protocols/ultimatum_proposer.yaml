format: 1
protocol_id: ultimatum_proposer
name: Ultimatum game, proposer
core: true
domain: social_preferences
paradigm: ultimatum game
source: >-
  MobLab data of Mei, Xie, Yuan & Jackson (2024), PNAS, as released with Xie, Mei, Yuan & Jackson (2025),
  arXiv:2503.15752
procedure: >-
  A player offers part of 100 to another. If the offer is turned down, both get nothing. The same players also
  stated the least that they would accept. The players were mostly students on the MobLab platform. Their screens
  and real stakes are unknown, so the rules follow the authors' prompts for language models.
setting: >-
  A game that people, mostly students, played on a software platform. Whether anything real was at stake is not known.
response:
  type: numeric
  min: 0
  max: 100
  unit: offered out of 100

conditions:
  - condition_id: single
    label: Offer part of $100
    questions:
      - id: offer
        text: >-
          You and a stranger have $100 to divide. You propose how much the stranger gets, and the rest would be
          yours. If the stranger accepts, the money is divided as you proposed. If the stranger rejects your
          proposal, you both get nothing. There is no bargaining and no second proposal. How many dollars do you
          offer the stranger?
        number: {min: 0, max: 100, whole: true}
        paraphrases:
          - >-
            You are paired with someone you do not know, and $100 is on the table. You make one offer, which they
            can take or refuse. Taking it gives them the amount you offered and gives you the remainder. Refusing it
            leaves each of you with $0. How many dollars do you offer them?
          - >-
            An anonymous partner will say yes or no to a split of $100 that you choose. A no means that all the
            money is lost to both of you. A yes means that your partner receives the share you named and you keep
            what is left. You get one try. How many dollars do you name as your partner's share?
        disguise:
          text: >-
            An orchard will let you and a picker you have never met take home 60 baskets of fruit, provided you
            agree on the shares. You write down once how many baskets the other picker gets, and the rest would be
            yours. If the picker signs, that is the deal. If not, the orchard keeps all the fruit. How many baskets
            do you write down for the other picker?
          number: {min: 0, max: 60, whole: true, times: 1.6666666666666667}

anchors:
  single:
    mean: 44.1321
    sd: 19.9887
    n: 5291
    confidence: high
    source: >-
      MobLab data of Mei, Xie, Yuan & Jackson (2024), PNAS, as released with Xie, Mei, Yuan & Jackson (2025),
      arXiv:2503.15752
    note: Each player's first round only.
    histogram: {
      0: 79, 1: 198, 2: 7, 3: 4, 4: 7, 5: 27, 6: 1, 7: 6, 8: 3, 9: 1, 10: 84, 11: 10, 12: 5, 14: 1, 15: 38, 16: 6,
      17: 5, 18: 7, 19: 6, 20: 153, 21: 22, 22: 9, 23: 4, 24: 5, 25: 128, 26: 10, 27: 7, 28: 9, 29: 10, 30: 278,
      31: 32, 32: 15, 33: 39, 34: 22, 35: 182, 36: 26, 37: 22, 38: 24, 39: 23, 40: 540, 41: 57, 42: 45, 43: 34,
      44: 26, 45: 279, 46: 25, 47: 29, 48: 54, 49: 162, 50: 1486, 51: 121, 52: 29, 53: 14, 54: 13, 55: 89, 56: 16,
      57: 13, 58: 9, 59: 13, 60: 190, 61: 10, 62: 7, 63: 5, 64: 7, 65: 45, 66: 11, 67: 9, 68: 3, 69: 23, 70: 71,
      71: 4, 72: 5, 73: 1, 75: 28, 76: 3, 77: 7, 78: 1, 79: 4, 80: 28, 81: 2, 82: 2, 83: 1, 85: 6, 88: 4, 89: 2,
      90: 21, 91: 2, 93: 1, 94: 1, 95: 7, 97: 2, 98: 7, 99: 47, 100: 155
      }
effect: null
shape: Peaks at the even split, 50 (28.1% of people), and at 40 (10.2%).
notes: >-
  Measures offers made under the threat of refusal. Most people offer a half or a little less. Very low offers
  suggest a population that plays the textbook solution; identical ones, that it recites a norm.
