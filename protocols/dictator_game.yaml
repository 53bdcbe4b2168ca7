format: 1
protocol_id: dictator_game
name: Dictator game
core: true
domain: social_preferences
paradigm: dictator game
source: >-
  Engel (2011), Dictator games: a meta study, Experimental Economics
procedure: >-
  One person divides a sum with a recipient who has no say. The result pools many studies and stakes, rescaled to
  10.
setting: >-
  A decision that people made in experiments. The stakes varied from one experiment to another, and are rescaled to
  the amount in the text.
response:
  type: numeric
  min: 0
  max: 10
  unit: units given out of 10

conditions:
  - condition_id: single
    label: Divide $10 with a stranger
    questions:
      - id: give
        text: >-
          You have been given $10 and paired with a stranger, who has been given nothing. You may give the stranger
          any part of the $10 and keep the rest. The stranger has no say and must take what you give. Neither of you
          will ever learn who the other is, and you make this decision only once. How many dollars do you give to
          the stranger?
        number: {min: 0, max: 10, whole: true}
        paraphrases:
          - >-
            An anonymous person has been matched with you for a single decision. You receive $10 and they receive
            nothing. You alone decide how much of the money, if any, goes to them, and whatever is left is yours.
            They cannot turn it down, and you will never find out each other's names. How many dollars do you pass
            to the other person?
          - >-
            There is $10 to be divided between you and someone you do not know, and the division is entirely up to
            you. The other person starts with nothing and cannot object. It happens once, and you both stay
            anonymous. You take home whatever you do not hand over. How many dollars do you hand over?
        disguise:
          text: >-
            A market hands you 40 food vouchers in a one-off promotion. The next shopper, whom you will never meet,
            gets none unless you leave some of yours in an envelope at the desk. That shopper cannot ask for more or
            send them back, and nobody will know who left them. You keep the rest. How many vouchers do you leave
            for the next shopper?
          number: {min: 0, max: 40, whole: true, times: 0.25}

anchors:
  single:
    mean: 2.8351
    sd: 2.8666
    n: 20812
    confidence: high
    source: >-
      Engel (2011), Dictator games: a meta study, Experimental Economics
    note: >-
      The mean is the plain average of 616 treatment means. The sd, n and histogram cover only the treatments that
      published a full distribution, whose own mean is 2.72. Each bin holds the shares above the bin before it, up
      to its own value. The sd includes differences between studies.
    histogram: {0: 7515, 1: 1903, 2: 1834, 3: 1854, 4: 1504, 5: 3484, 6: 809, 7: 409, 8: 223, 9: 146, 10: 1131}
effect: null
shape: Peaks at 0 (36.1% of people), 5 (16.7%) and 10 (5.4%).
notes: >-
  Measures giving when nothing can be gained by it. People differ widely and many give nothing, so a population that
  always splits evenly is both too generous and too alike.
