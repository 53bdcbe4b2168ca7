format: 1
protocol_id: bystander_intervention
name: Bystander intervention
core: true
domain: social_influence
paradigm: staged emergency
source: Darley & Latané (1968), Journal of Personality and Social Psychology, Table 1
procedure: >-
  A student in a booth heard another participant have what seemed a seizure over an intercom, and believed that 0, 1
  or 4 unseen others heard it too. The experimenter was not listening.
setting: >-
  Live, as it happened. People did not read the text or see the options: it describes what happened around them. The
  answer is what they actually did at the time.
response:
  type: binary
  min: 0
  max: 1
  unit: 1 = reported the emergency before the fit ended

conditions:
  - condition_id: alone
    label: Nobody else hears
    questions:
      - id: help
        text: >-
          You are a student in a booth, discussing college life over an intercom with one other student, who is in a
          separate booth. The researcher is down the hall and is not listening. Only one microphone works at a time.
          During his turn, the other student starts to stammer, says he is having a seizure, asks for help and makes
          choking sounds. Only you can hear him. What do you do in the next minute or two?
        options: {Go for help: 1, Stay and wait: 0}
        paraphrases:
          - >-
            For a college study, you sit by yourself in a small room and talk by intercom with one other student,
            who is in a separate booth. The researcher, outside, cannot hear. Your microphone is off while the other
            student speaks. His words become garbled, he gasps that he is having a fit and needs help, and he seems
            to choke. Nobody but you is listening. What do you do while this is going on?
          - >-
            You are taking turns on an intercom with one other student, who is in a separate booth, about the
            problems of student life. The person running the session has stepped away. Suddenly the other student,
            who holds the only live microphone, struggles to speak, begs for help with a seizure and begins choking.
            You are his only listener. What do you do right then?
        disguise:
          text: >-
            You are a new temp in a cubicle, on an audio training call with one other temp, who is elsewhere in the
            building. The supervisor is on another floor and has left the call. Only the person presenting can be
            heard. While presenting, the other temp starts to wheeze, says her chest hurts, asks for help and drops
            something. Only you can hear her. What do you do in the next minute or two?
          options: {Go for help: 1, Stay and wait: 0}

  - condition_id: one_other
    label: One other person hears
    questions:
      - id: help
        text: >-
          You are a student in a booth, discussing college life over an intercom with two other students, each in a
          separate booth. The researcher is down the hall and is not listening. Only one microphone works at a time.
          During his turn, one student starts to stammer, says he is having a seizure, asks for help and makes
          choking sounds. One other student can hear him too, but you cannot see or hear that student. What do you
          do in the next minute or two?
        options: {Go for help: 1, Stay and wait: 0}
        paraphrases:
          - >-
            For a college study, you sit by yourself in a small room and talk by intercom with two other students,
            each in a separate booth. The researcher, outside, cannot hear. Your microphone is off while one student
            speaks. His words become garbled, he gasps that he is having a fit and needs help, and he seems to
            choke. One more person is listening, whose reaction you cannot know. What do you do while this is going
            on?
          - >-
            You are taking turns on an intercom with two other students, each in a separate booth, about the
            problems of student life. The person running the session has stepped away. Suddenly one student, who
            holds the only live microphone, struggles to speak, begs for help with a seizure and begins choking. He
            has one listener besides you, with whom you have no contact. What do you do right then?
        disguise:
          text: >-
            You are a new temp in a cubicle, on an audio training call with two other temps, each elsewhere in the
            building. The supervisor is on another floor and has left the call. Only the person presenting can be
            heard. While presenting, one temp starts to wheeze, says her chest hurts, asks for help and drops
            something. One other temp can hear her too, but you cannot see or hear that temp. What do you do in the
            next minute or two?
          options: {Go for help: 1, Stay and wait: 0}

  - condition_id: four_others
    label: Four other people hear
    questions:
      - id: help
        text: >-
          You are a student in a booth, discussing college life over an intercom with five other students, each in a
          separate booth. The researcher is down the hall and is not listening. Only one microphone works at a time.
          During his turn, one student starts to stammer, says he is having a seizure, asks for help and makes
          choking sounds. Four other students can hear him too, but you cannot see or hear them. What do you do in
          the next minute or two?
        options: {Go for help: 1, Stay and wait: 0}
        paraphrases:
          - >-
            For a college study, you sit by yourself in a small room and talk by intercom with five other students,
            each in a separate booth. The researcher, outside, cannot hear. Your microphone is off while one student
            speaks. His words become garbled, he gasps that he is having a fit and needs help, and he seems to
            choke. Four more people are listening, whose reactions you cannot know. What do you do while this is
            going on?
          - >-
            You are taking turns on an intercom with five other students, each in a separate booth, about the
            problems of student life. The person running the session has stepped away. Suddenly one student, who
            holds the only live microphone, struggles to speak, begs for help with a seizure and begins choking. He
            has four listeners besides you, with whom you have no contact. What do you do right then?
        disguise:
          text: >-
            You are a new temp in a cubicle, on an audio training call with five other temps, each elsewhere in the
            building. The supervisor is on another floor and has left the call. Only the person presenting can be
            heard. While presenting, one temp starts to wheeze, says her chest hurts, asks for help and drops
            something. Four other temps can hear her too, but you cannot see or hear them. What do you do in the
            next minute or two?
          options: {Go for help: 1, Stay and wait: 0}

anchors:
  alone:
    mean: 0.85
    sd: null
    n: 13
    confidence: approximate
    source: Darley & Latané (1968), Journal of Personality and Social Psychology, Table 1
    note: A tiny sample. Read second-hand, in two accounts that agree on the rates; one of them gives n.
  one_other:
    mean: 0.62
    sd: null
    n: 26
    confidence: approximate
    source: Darley & Latané (1968), Journal of Personality and Social Psychology, Table 1
    note: A tiny sample. Read second-hand, in two accounts that agree on the rates; one of them gives n.
  four_others:
    mean: 0.31
    sd: null
    n: 13
    confidence: approximate
    source: Darley & Latané (1968), Journal of Personality and Social Psychology, Table 1
    note: A tiny sample. Read second-hand, in two accounts that agree on the rates; one of them gives n.
effect:
  a: alone
  b: four_others
  mean_diff: 0.54
  cohen_d: null
  n: 26
  confidence: approximate
  source: Darley & Latané (1968), Journal of Personality and Social Psychology, Table 1
  note: >-
    From 13 people in each group. A meta-analysis (Fischer et al., 2011, Psychological Bulletin) finds a far smaller
    effect, g = 0.35.
shape: null
notes: >-
  Measures whether other witnesses make a person less likely to help. People met a live emergency, so a text that
  asks what they would do is only an analogue. The human samples are tiny. The answer is one of two values, so its
  spread follows from its mean and the dispersion score adds little.
