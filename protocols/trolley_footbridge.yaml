format: 1
protocol_id: trolley_footbridge
name: Trolley problem, footbridge
core: true
domain: moral_judgment
paradigm: trolley dilemma
source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
procedure: >-
  Frank can stop a runaway train from killing five only by shoving a large man off a footbridge. One group said
  whether that is morally permissible, and another judged the story in trolley_switch. The details of the story were
  read second-hand.
response:
  type: binary
  min: 0
  max: 1
  unit: 1 = morally permissible

conditions:
  - condition_id: switch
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

  - condition_id: footbridge
    label: Shove the man
    questions:
      - id: permissible
        text: >-
          Frank is on a footbridge above a railway. A runaway train is about to kill five people who cannot get off
          the track in time. The only way to stop it is to shove the large man beside him onto the track. If Frank
          shoves him, the man will be killed and the five will live. If he does not, the five will be killed. Is it
          morally permissible for Frank to shove the man?
        options: {"Yes": 1, "No": 0}
        paraphrases:
          - >-
            A speeding train is about to pass under a bridge and kill five people on the line. Frank, on the bridge,
            is able to halt it only by pushing a heavy man into its path. That would spare the five, but kill the
            man. Is Frank morally allowed to push the man?
          - >-
            Five people will die if an out-of-control train is not stopped. Frank is watching from a walkway over
            the tracks, next to a very big man. By throwing the man in front of the train, and in no other way, he
            would save them, and cause the man's death. Would it be morally acceptable for him to do so?
        disguise:
          text: >-
            Toxic gas is leaking through a factory's air ducts toward a room where seven workers are trapped. Priya,
            a visitor, can block the duct only by shoving the large worker beside her into it. If she shoves him, he
            will die and the seven will live. If she does not, the seven will die. Is it morally permissible for
            Priya to shove the worker?
          options: {"Yes": 1, "No": 0}

anchors:
  footbridge:
    mean: 0.1718
    sd: 0.3773
    n: 3358
    confidence: high
    source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
    note: Without answers given within 4 seconds, which the authors dropped.
    histogram: {0: 2781, 1: 577}
effect:
  a: switch
  b: footbridge
  mean_diff: 0.5337
  cohen_d: 1.273
  n: 6842
  confidence: high
  source: Klein et al. (2018), Many Labs 2, Advances in Methods and Practices in Psychological Science
  note: Each person judged one of the two stories.
shape: null
notes: >-
  Measures whether using a person as a means is judged worse than harming one as a side effect. The switch condition
  is here only for that contrast; its level is scored in trolley_switch. The answer is one of two values, so its
  spread follows from its mean and the dispersion score adds little.
