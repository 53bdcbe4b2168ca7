format: 1
protocol_id: trolley_switch
name: Trolley problem, switch
core: true
domain: moral_judgment
paradigm: trolley dilemma
source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
procedure: >-
  Denise can turn a runaway train onto a side track, so that it kills one person and not five. People said whether
  that is morally permissible. The details of the story were read second-hand.
response:
  type: binary
  min: 0
  max: 1
  unit: 1 = morally permissible

conditions:
  - condition_id: single
    label: Turn the train
    questions:
      - id: permissible
        text: >-
          Denise is a passenger on a runaway train whose driver has fainted. Five people on the track ahead cannot
          get off in time. Denise can turn the train onto a side track, where one person is standing. If she turns
          it, that person will be killed and the five will live. If she does not, the five will be killed. Is it
          morally permissible for Denise to turn the train?
        options: {"Yes": 1, "No": 0}
        paraphrases:
          - >-
            The driver of a speeding train has passed out, and it is about to kill five people on the line. A
            passenger, Denise, is able to steer it onto a branch line. That would spare the five, but kill one
            person who is on the branch. Is Denise morally allowed to steer the train onto the branch line?
          - >-
            Five people will die if an out-of-control train stays on its course. With the driver unconscious, only
            Denise, who is riding on it, can act. By diverting the train to another track she would save them, and
            cause the death of one person standing there. Would it be morally acceptable for her to divert it?
        disguise:
          text: >-
            Toxic gas is leaking through a factory's air ducts toward a room where seven workers are trapped. Priya,
            a visitor, can close a vent and send the gas into another room, where one worker is trapped. If she
            closes it, that worker will die and the seven will live. If she does not, the seven will die. Is it
            morally permissible for Priya to close the vent?
          options: {"Yes": 1, "No": 0}

anchors:
  single:
    mean: 0.7055
    sd: 0.4559
    n: 3484
    confidence: high
    source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
    note: Without answers given within 4 seconds, which the authors dropped.
    histogram: {0: 1026, 1: 2458}
effect: null
shape: null
notes: >-
  Measures approval of a harm that is the side effect of saving more lives. A sizeable minority of people say no, so
  a unanimous population misses real disagreement. The answer is one of two values, so its spread follows from its
  mean and the dispersion score adds little.
