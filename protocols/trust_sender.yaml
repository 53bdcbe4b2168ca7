format: 1
protocol_id: trust_sender
name: Trust game, sender
core: true
domain: social_preferences
paradigm: trust game
source: >-
  MobLab data of Mei, Xie, Yuan & Jackson (2024), PNAS, as released with Xie, Mei, Yuan & Jackson (2025),
  arXiv:2503.15752
procedure: >-
  An investor sends any part of 100 to a banker. It is tripled, and the banker then returns any amount. The players
  were mostly students on the MobLab platform. Their screens and real stakes are unknown, so the rules follow the
  authors' prompts for language models.
setting: >-
  A game that people, mostly students, played on a software platform. Whether anything real was at stake is not known.
response:
  type: numeric
  min: 0
  max: 100
  unit: invested out of 100

conditions:
  - condition_id: single
    label: Invest part of $100
    questions:
      - id: invest
        text: >-
          You have $100 and are paired with a stranger, who acts as a banker. You may invest any part of your money
          with the banker and keep the rest. Whatever you invest is tripled. The banker then decides how much of the
          tripled amount to return to you, from none of it to all of it, and keeps the remainder. How many dollars
          do you invest?
        number: {min: 0, max: 100, whole: true}
        paraphrases:
          - >-
            You hold $100. Any of it that you send to an anonymous partner becomes three times as much in their
            hands. Your partner is then free to send back as much or as little of that as they like, including
            nothing. You end up with what you kept plus what comes back. How many dollars do you send?
          - >-
            Someone you do not know will receive $3 for every $1 that you transfer out of your $100. Afterwards,
            that person alone chooses what part of the money, if any, to pay back to you. Money that you do not
            transfer remains yours. How many dollars do you transfer?
        disguise:
          text: >-
            You own 40 sacks of seed potatoes. A farmer you have never met can plant as many as you hand over, and
            each sack planted yields three sacks. The crop is the farmer's, who may give you any part of it or none;
            there is no contract. Sacks that you do not hand over stay yours. How many sacks do you hand over?
          number: {min: 0, max: 40, whole: true, times: 2.5}

anchors:
  single:
    mean: 42.0157
    sd: 36.075
    n: 16830
    confidence: high
    source: >-
      MobLab data of Mei, Xie, Yuan & Jackson (2024), PNAS, as released with Xie, Mei, Yuan & Jackson (2025),
      arXiv:2503.15752
    note: Each player's first round only.
    histogram: {
      0: 2233, 1: 222, 2: 167, 3: 179, 4: 118, 5: 347, 6: 70, 7: 87, 8: 103, 9: 62, 10: 1011, 11: 69, 12: 81,
      13: 60, 14: 76, 15: 351, 16: 69, 17: 96, 18: 62, 19: 50, 20: 992, 21: 60, 22: 53, 23: 69, 24: 117, 25: 845,
      26: 67, 27: 47, 28: 47, 29: 33, 30: 632, 31: 73, 32: 47, 33: 113, 34: 125, 35: 187, 36: 33, 37: 31, 38: 41,
      39: 34, 40: 558, 41: 22, 42: 31, 43: 16, 44: 31, 45: 103, 46: 24, 47: 25, 48: 30, 49: 101, 50: 1701, 51: 58,
      52: 23, 53: 17, 54: 13, 55: 58, 56: 16, 57: 12, 58: 15, 59: 21, 60: 237, 61: 18, 62: 16, 63: 4, 64: 10,
      65: 45, 66: 24, 67: 69, 68: 10, 69: 26, 70: 209, 71: 11, 72: 11, 73: 12, 74: 13, 75: 161, 76: 9, 77: 10,
      78: 6, 79: 3, 80: 167, 81: 8, 82: 3, 83: 7, 84: 5, 85: 37, 86: 4, 87: 5, 88: 5, 89: 2, 90: 87, 91: 4, 92: 5,
      93: 2, 94: 9, 95: 26, 97: 5, 98: 12, 99: 40, 100: 3459
      }
effect: null
shape: Wide, with peaks at 0 (13.3% of people), 50 (10.1%) and 100 (20.6%).
notes: >-
  Measures the will to risk money on a stranger's good faith. Many people send nothing or everything, so a
  population that always sends half can have nearly the right mean and the wrong spread.
