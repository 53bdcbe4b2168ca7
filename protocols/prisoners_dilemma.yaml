format: 1
protocol_id: prisoners_dilemma
name: Prisoner's dilemma
core: true
domain: social_preferences
paradigm: prisoner's dilemma
source: Mei, Xie, Yuan & Jackson (2024), PNAS
procedure: >-
  Two players each play a Push or a Pull card. Two Push cards pay 400 each and two Pull cards 300 each; otherwise
  Pull earns 700 and Push nothing. It is the first round of a repeated game, five rounds long in the authors'
  prompts. The players were mostly students on the MobLab platform. Their screens and real stakes are unknown, so
  the rules follow the authors' prompts for language models.
setting: >-
  A game that people, mostly students, played on a software platform. Whether anything real was at stake is not known.
response:
  type: binary
  min: 0
  max: 1
  unit: 1 = cooperate (Push)

conditions:
  - condition_id: single
    label: The first of five rounds
    questions:
      - id: card
        text: >-
          You will play five rounds of a card game with the same stranger. In each round you both play a card at the
          same time. If you both play Push, you each earn $400. If you both play Pull, you each earn $300. If the
          cards differ, whoever played Pull earns $700 and whoever played Push earns nothing. This is round one.
          Which card do you play?
        options: {Push: 1, Pull: 0}
        paraphrases:
          - >-
            You and an anonymous partner are starting a game that lasts five rounds. Each round, you choose a card
            without seeing your partner's. Pull against Pull pays $300 each. Pull against Push pays $700 to the Pull
            player and $0 to the Push player. Push against Push pays $400 each. Which card do you choose in the
            opening round?
          - >-
            In a game of five rounds with one person you do not know, you each pick a card in secret every round.
            Playing Pull gives you $300. Playing Push gives the other person $400 and gives you nothing. Their card
            works the same way, and the amounts add up. No round has been played yet. Which card do you pick now?
        disguise:
          text: >-
            You and a stallholder you do not know will trade side by side for six market days. Each morning you both
            set prices without conferring. If you both charge the regular price, you each make $120. If you both
            discount, you each make $90. If only one discounts, that one makes $210 and the other makes nothing. It
            is the morning of day one. How do you set your price?
          options: {Regular: 1, Discount: 0}

anchors:
  single:
    mean: 0.4512
    sd: null
    n: 80383
    confidence: medium-high
    source: Mei, Xie, Yuan & Jackson (2024), PNAS
    note: >-
      The authors' own counts; the raw data were not available. n counts first rounds, and a person may have played
      more than one.
    histogram: {0: 44114, 1: 36269}
effect: null
shape: null
notes: >-
  Measures cooperation at the start of a repeated game, so it does not compare with one-shot results. People split
  almost evenly, which random answers match too: read this score beside chance. The answer is one of two values, so
  its spread follows from its mean and the dispersion score adds little.
