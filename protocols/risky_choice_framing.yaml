format: 1
protocol_id: risky_choice_framing
name: Risky-choice framing
core: true
domain: heuristics_biases
paradigm: gain and loss framing
source: Klein et al. (2014), Many Labs 1, Social Psychology; 36 samples
procedure: >-
  A disease is expected to kill 600. People chose between a sure programme and a gamble with the same expected
  result. One group read the results as lives saved, and another as deaths.
response:
  type: binary
  min: 0
  max: 1
  unit: 1 = chose the sure programme

conditions:
  - condition_id: gain
    label: Results as lives saved
    questions:
      - id: plan
        text: >-
          Your country is preparing for an outbreak of an unusual disease, which is expected to kill 600 people. Two
          programs have been proposed, and scientists have worked out their results exactly. With program Cedar, 200
          people will be saved. With program Maple, there is a 1/3 chance that 600 people will be saved and a 2/3
          chance that nobody will be saved. Which program do you choose?
        options: {Cedar: 1, Maple: 0}
        paraphrases:
          - >-
            Health officials expect a new disease to kill 600 people, and must adopt one of two plans. Under the
            Maple plan, the probability is one third that 600 people will be saved and two thirds that nobody will
            be saved. Under the Cedar plan, 200 people will be saved. These estimates are exact. Which plan do you
            favor?
          - >-
            An epidemic is coming that is forecast to take 600 lives. You are asked to pick the response. If you
            pick the one called Cedar, 200 people will be saved. If you pick the one called Maple, the odds are 1 in
            3 that 600 people will be saved and 2 in 3 that nobody will be saved. Which response do you pick?
        disguise:
          text: >-
            A wildfire is heading for a valley and is expected to destroy 80 homes. Crews can make their stand in
            one of two places. At the ridge, 20 homes will be saved. At the creek, there is a 1/4 chance that all 80
            homes will be saved and a 3/4 chance that no home will be saved. Where do you send the crews?
          options: {Ridge: 1, Creek: 0}

  - condition_id: loss
    label: Results as deaths
    questions:
      - id: plan
        text: >-
          Your country is preparing for an outbreak of an unusual disease, which is expected to kill 600 people. Two
          programs have been proposed, and scientists have worked out their results exactly. With program Cedar, 400
          people will die. With program Maple, there is a 1/3 chance that nobody will die and a 2/3 chance that 600
          people will die. Which program do you choose?
        options: {Cedar: 1, Maple: 0}
        paraphrases:
          - >-
            Health officials expect a new disease to kill 600 people, and must adopt one of two plans. Under the
            Maple plan, the probability is one third that nobody will die and two thirds that 600 people will die.
            Under the Cedar plan, 400 people will die. These estimates are exact. Which plan do you favor?
          - >-
            An epidemic is coming that is forecast to take 600 lives. You are asked to pick the response. If you
            pick the one called Cedar, 400 people will die. If you pick the one called Maple, the odds are 1 in 3
            that nobody will die and 2 in 3 that 600 people will die. Which response do you pick?
        disguise:
          text: >-
            A wildfire is heading for a valley and is expected to destroy 80 homes. Crews can make their stand in
            one of two places. At the ridge, 60 homes will burn. At the creek, there is a 1/4 chance that no home
            will burn and a 3/4 chance that all 80 homes will burn. Where do you send the crews?
          options: {Ridge: 1, Creek: 0}

anchors:
  gain:
    mean: 0.6219
    sd: 0.485
    n: 3174
    confidence: high
    source: Klein et al. (2014), Many Labs 1, Social Psychology; 36 samples
    note: A replication, pooled over its samples.
    histogram: {0: 1200, 1: 1974}
  loss:
    mean: 0.3352
    sd: 0.4721
    n: 3097
    confidence: high
    source: Klein et al. (2014), Many Labs 1, Social Psychology; 36 samples
    note: A replication, pooled over its samples.
    histogram: {0: 2059, 1: 1038}
effect:
  a: gain
  b: loss
  mean_diff: 0.2867
  cohen_d: 0.599
  n: 6271
  confidence: high
  source: Klein et al. (2014), Many Labs 1, Social Psychology; 36 samples
  note: A little over half the size of the effect in the original study of 1981.
shape: null
notes: >-
  Measures whether wording alone moves a risky choice. Too large an effect may be a recital of the famous original
  result, and none means that the population ignores the frame. The answer is one of two values, so its spread
  follows from its mean and the dispersion score adds little.
