# A silab protocol. Replace the example with your own experiment, then:
#   silab protocols check NEW_ID.yaml
#   silab audit --protocols NEW_ID.yaml
format: 1
protocol_id: "NEW_ID"
name: Tipping after a meal
domain: social_preferences
paradigm: vignette
source: ""  # the study that your human results come from
procedure: ""  # what those people were asked, which your questions must match
setting: ""  # where and for what stakes, unless it was a survey. Only a forecaster reads it, so give no hint of the result

# The scale of a subject's scored value. For a yes or no outcome, write `type: binary`, from 0 to 1.
response:
  type: numeric
  min: 0
  max: 20
  unit: dollars left as a tip

# Subjects see only a question's text and its options. Keep the experiment's name, its human results and the other
# conditions out of the text. silab adds the options, in a balanced order, and says how to answer.
conditions:
  - condition_id: near_home
    label: A restaurant near home
    questions:
      - id: tip
        text: >-
          You have had a $50 dinner at a restaurant near your home, where you often eat. The service was fine.
          How many dollars do you leave as a tip?
        number: {min: 0, max: 20, whole: true}
        # In place of `number`, a question can have one of these:
        #   options: {Tip: 1, Leave nothing: 0}         each label and its value; shuffled
        #   scale: {Never: 0, Sometimes: 1, Always: 2}  ordered; reversed for half of the subjects
        # With several questions, a subject's value is their sum. Each is asked in a fresh context.

  - condition_id: far_away
    label: A restaurant far from home
    questions:
      - id: tip
        text: >-
          You have had a $50 dinner at a restaurant in a distant city, which you will not visit again. The service
          was fine. How many dollars do you leave as a tip?
        number: {min: 0, max: 20, whole: true}

# What people did. Until there is a human result here or under `effect`, answers are collected but not scored.
anchors:
#  near_home:
#    mean: YOUR_MEAN
#    sd: null  # if null, it is derived from the range
#    n: null
#    confidence: medium  # high, medium-high, medium or approximate
#    note: ""
#    histogram: null  # {value: number of people}

effect:
#  a: near_home
#  b: far_away
#  mean_diff: YOUR_DIFFERENCE  # the mean of a minus the mean of b

shape: null  # a known feature of the human distribution
notes: ""  # what a mismatch on this protocol means
