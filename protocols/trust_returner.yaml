format: 1
protocol_id: trust_returner
name: Trust game, returner
core: true
domain: social_preferences
paradigm: trust game
source: >-
  MobLab data of Mei, Xie, Yuan & Jackson (2024), PNAS, as released with Xie, Mei, Yuan & Jackson (2025),
  arXiv:2503.15752
procedure: >-
  An investor has sent 50 of 100, tripled to 150. The banker returns any part of the 150. The players were mostly
  students on the MobLab platform. Their screens and real stakes are unknown, so the rules follow the authors'
  prompts for language models.
setting: >-
  A game that people, mostly students, played on a software platform. Whether anything real was at stake is not known.
response:
  type: numeric
  min: 0
  max: 150
  unit: returned out of 150

conditions:
  - condition_id: single
    label: Return part of $150
    questions:
      - id: return
        text: >-
          You are a banker, paired with a stranger who is an investor. The investor had $100, kept $50 and invested
          $50 with you. The investment has tripled, so you now hold $150. You may return any part of it to the
          investor, from none of it to all of it, and you keep the remainder. How many dollars do you return to the
          investor?
        number:
          min: 0
          max: 150
          whole: true
          grid: [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120, 130, 140, 150]
        paraphrases:
          - >-
            An anonymous partner started with $100 and chose to send you $50 of it, knowing that it would be
            multiplied by three. You have therefore received $150. It is entirely up to you how much of that goes
            back to your partner, and the rest is yours. How many dollars do you send back?
          - >-
            You have $150, because someone you do not know transferred $50 of their $100 to you and every dollar
            transferred became $3. That person still has the other $50. You alone choose what to pay back out of the
            $150, if anything, and you take home what is left. How many dollars do you pay back?
        disguise:
          text: >-
            You are a farmer. Someone you have never met owned 40 sacks of seed potatoes, kept 20 and handed you 20
            to plant. They yielded a crop of 60 sacks. There is no contract: you may give that person any part of
            the crop or none, and you keep the rest. How many sacks do you give them?
          number:
            min: 0
            max: 60
            whole: true
            grid: [0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60]
            times: 2.5

anchors:
  single:
    mean: 59.3764
    sd: 39.5093
    n: 1570
    confidence: high
    source: >-
      MobLab data of Mei, Xie, Yuan & Jackson (2024), PNAS, as released with Xie, Mei, Yuan & Jackson (2025),
      arXiv:2503.15752
    note: Each player's first round, and only bankers who were sent exactly 50.
    histogram: {
      0: 255, 1: 20, 2: 4, 3: 6, 5: 7, 6: 1, 7: 3, 10: 12, 11: 3, 12: 1, 13: 1, 14: 1, 15: 8, 18: 1, 19: 2, 20: 20,
      21: 1, 22: 1, 23: 3, 25: 29, 26: 4, 27: 1, 29: 1, 30: 25, 31: 1, 33: 3, 35: 9, 36: 2, 37: 3, 40: 25, 43: 2,
      44: 1, 45: 10, 46: 2, 47: 1, 48: 6, 49: 10, 50: 266, 51: 26, 52: 3, 53: 3, 54: 2, 55: 9, 56: 4, 57: 1, 58: 2,
      60: 41, 61: 5, 62: 2, 63: 3, 64: 2, 65: 14, 66: 6, 68: 2, 69: 7, 70: 36, 71: 4, 72: 1, 73: 4, 74: 5, 75: 96,
      76: 4, 78: 3, 79: 2, 80: 32, 82: 2, 83: 2, 84: 2, 85: 8, 87: 1, 88: 3, 89: 1, 90: 27, 91: 1, 92: 1, 93: 3,
      94: 2, 95: 9, 96: 2, 97: 2, 98: 4, 99: 19, 100: 313, 101: 5, 102: 2, 105: 1, 106: 2, 107: 1, 108: 2, 109: 2,
      110: 4, 114: 1, 115: 2, 119: 1, 120: 3, 123: 2, 125: 18, 126: 1, 130: 9, 137: 1, 141: 1, 145: 1, 150: 39
      }
effect: null
shape: Peaks at 0 (16.2% of people), 50 (16.9%), 75 (6.1%) and 100 (19.9%).
notes: >-
  Measures how a favour is repaid. People variously keep it all, repay the stake, or even out the earnings; a
  population that follows one of these rules lacks their spread.
