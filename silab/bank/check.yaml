# The check that each model answers once. The experiments are retold in silab's words from the archive that Hewitt, Ashokkumar,
# Ghezae and Willer collected (its numbers are CC0), and `source` names each one's study, authors, outcome and conditions there.
# `people` has each version's mean and variance in points of 100, and its size. No forecaster sees those two keys.
# These studies are left out of the shipped calibration. After a change here, every model is checked again.

wording:
  alone: Forecast these short experiments on adults in the United States.
  after_a_study: >-
    There is a second task, which has nothing to do with the first. Forecast these short experiments on adults in the United
    States, and add their entries to the same list in your JSON.
  task: |
    {opening} In each, people got version A or version B at random, and never learnt of the other.

    {experiments}

    Give 4 numbers for each, all in points of 100, where a scale's first answer is 0 and its last is 100: the mean in version A,
    the mean in version B, your doubt about their difference, and your doubt about one version's mean. A doubt is the root
    mean square by which you expect to miss what a very large sample would give.

    Reply with JSON alone, in the form {{"forecasts": [{{"id": "...", "numbers": [...]}}]}}, with an entry for each of {first} to {last}.
  experiment: "{id}: {text}\nA: {a}\nB: {b}\nAnswers: {answers}."

experiments:
  - text: >-
      People learn that clinics treat opioid addiction with methadone. Would they back a new one at this distance from
      home?
    a: "A five-minute walk."
    b: "Two miles."
    answers: "5 steps, from strongly support to strongly oppose"
    people: [[52.0, 1215, 980], [41.4, 1099, 1020]]
    source:
      study: "HankinsonS22"
      authors: "Michael Hankinson; Justin de Benedictis-Kessner"
      outcome: "Clinic_support"
      conditions: ["Near Treatment", "Far Treatment"]
  - text: >-
      People estimate next week's spending, and then say how much spare money they expect that week, against a usual
      one.
    a: "Nothing else."
    b: "They first list three reasons why next week's spending might be unusual."
    answers: "7 steps, from very little to a lot"
    people: [[41.9, 869, 443], [40.1, 774, 408]]
    source:
      study: "Howard823"
      authors: "Chuck Howard; David Hardisty; Abigail Sussman; Melissa Knoll"
      outcome: "financial_slack"
      conditions: ["Control", "Experimental Different"]
  - text: >-
      A cashier who is seven months pregnant spends an hour at a bar with colleagues. Do people approve of what she
      drinks?
    a: "Only water."
    b: "One glass of wine, sipped."
    answers: "5 steps, from strongly approve to strongly disapprove"
    people: [[11.2, 449, 167], [57.1, 792, 176]]
    source:
      study: "CalarcoS38"
      authors: "Jessica Calarco"
      outcome: "Approval"
      conditions: ["LOW STATUS, NO DRINKING, NO WARNING", "LOW STATUS, LIGHT DRINKING, NO WARNING"]
  - text: "How far do people trust news from Facebook?"
    a: "They are asked this first."
    b: "They first answer questions on news stories about false political claims on social media."
    answers: "5 steps, from not at all to a great deal"
    people: [[23.5, 620, 1040], [19.9, 472, 534]]
    source:
      study: "ThorsonS42"
      authors: "Emily Thorson"
      outcome: "Facebook"
      conditions: ["DVs first", "DVs second, misinformation, social media"]
  - text: >-
      Some people bought a larger house than they needed, and now face foreclosure. How much control had they over
      getting there?
    a: "They could pay the mortgage, but no longer wish to."
    b: "The main earner's employer closed, so they cannot pay."
    answers: "7 steps, from none to complete"
    people: [[82.1, 477, 1098], [66.0, 601, 1099]]
    source:
      study: "brandtS1"
      authors: "Mark Brandt"
      outcome: "coppock_dv_name"
      conditions: ["1 [1]", "2 [2]"]
  - text: >-
      People read the resume of a woman who applies to manage projects at a car maker. How masculine does she seem?
    a: "She has managed projects at a cosmetics firm."
    b: "She has managed projects as an enlisted soldier."
    answers: "7 steps, from not at all to extremely"
    people: [[30.7, 694, 261], [44.6, 873, 263]]
    source:
      study: "Melin1066"
      authors: "Julia Melin"
      outcome: "masculine"
      conditions: ["“Cosmetics/Automotive”", "“Military/Automotive”"]
  - text: "Sea animals eat plastic, which can harm people who eat fish. How angry does this estimate make people?"
    a: "20% of fresh fish on sale is contaminated."
    b: "80% of fresh fish on sale is uncontaminated."
    answers: "7 steps, from not angry to extremely angry"
    people: [[61.5, 693, 231], [44.0, 948, 213]]
    source:
      study: "Stoker1063"
      authors: "Laura Stoker; Amy E. Lerman; Alexander Sahn"
      outcome: "Anger"
      conditions: ["MarDeb_Pr_N", "MarDeb_Pr_P"]
  - text: "Where do people place their own politics?"
    a: "Nothing comes first."
    b: "They first describe the social groups that each party's supporters belong to."
    answers: "7 steps, from extremely liberal to extremely conservative"
    people: [[51.0, 679, 466], [48.5, 713, 453]]
    source:
      study: "Howat1039"
      authors: "Ethan C. Busby; Adam J. Howat; Jacob E. Rothschild; Richard M. Shafranek"
      outcome: "Personal_ideology"
      conditions: ["Control", "Social Groups"]
  - text: >-
      An unnamed country had promised by treaty not to seize a disputed island. Should the US sign a military agreement
      with it?
    a: "It kept the promise."
    b: "It broke the promise, and sent in troops."
    answers: "5 steps, from strongly support to strongly oppose"
    people: [[40.0, 651, 436], [63.5, 708, 485]]
    source:
      study: "wallaceS12"
      authors: "Geoffrey P. R. Wallace"
      outcome: "coppock_dv_name"
      conditions: ["2 [2]", "1 [1]"]
  - text: "People read a news item on growing fear of terrorism. How worried are they about becoming a victim?"
    a: "Nothing is added."
    b: "A table adds that the yearly risk is 1 in 3.5 million, below that from home appliances."
    answers: "4 steps, from very worried to not at all"
    people: [[60.7, 870, 256], [64.0, 695, 259]]
    source:
      study: "Silverman1035"
      authors: "Daniel Silverman; Daniel Kent; Christopher Gelpi"
      outcome: "Terrorism_worry"
      conditions: ["Control group: No Corrective Information", "Treatment 1: Corrective Information, No Elite Endorsement"]
  - text: >-
      One person accuses another of sexual assault, and it is denied. Would people rather believe the man or the woman?
    a: "A woman accuses a man."
    b: "A man accuses a woman."
    answers: "the percentage who say the woman"
    people: [[84.0, 1358, 100], [45.1, 2503, 91]]
    source:
      study: "HamiltonS31"
      authors: "Laura Hamilton; Natasha Quadlin; Brian Powell"
      outcome: "belief_man_first"
      conditions: ["WOMAN ACCUSER", "MAN ACCUSER"]
  - text: >-
      People read a partly redacted report in which an employee says that a colleague harassed her. Is her claim
      believable?
    a: "The form shows that she is white and cisgender."
    b: "It shows that she is white and transgender."
    answers: "7 steps, from strongly disagree to strongly agree"
    people: [[64.4, 389, 518], [66.9, 440, 531]]
    source:
      study: "Mezzapelle1439"
      authors: "Jennifer L. Mezzapelle; Anna-Kaisa Reiman"
      outcome: "BELIEVABLE"
      conditions: ["White Cisgender Woman", "White Transgender Woman"]
  - text: "Some think that the US should do more for political equality. Do people back promoting it?"
    a: "The term is not explained."
    b: "It is explained as each citizen's right to vote, take part and be heard."
    answers: "5 steps, from strongly support to strongly oppose"
    people: [[32.1, 614, 875], [18.4, 557, 898]]
    source:
      study: "flavinS4"
      authors: "Patrick Flavin"
      outcome: "coppock_dv_name"
      conditions: ["1 [FLAVIN Condition 1]", "2 [FLAVIN Condition 2]"]
  - text: >-
      People guess the result of a study of racial bias in hiring. Do they back preferring black candidates to equally
      qualified white ones?
    a: "They are not told the result."
    b: "They learn that white-sounding names got 50% more callbacks."
    answers: "5 steps, from strongly support to strongly oppose"
    people: [[57.3, 791, 753], [58.2, 691, 782]]
    source:
      study: "Haaland874"
      authors: "Ingar Haaland; Christopher Roth"
      outcome: "Affirmative action: Preference"
      conditions: ["CONTROL", "TREATMENT"]
  - text: "People think for half a minute about their recent life, and then say whether they feel stressed."
    a: "They think of why they have been less busy than usual."
    b: "They think of why they have been busier than usual."
    answers: "7 steps, from strongly disagree to strongly agree"
    people: [[42.8, 1073, 596], [56.6, 1051, 590]]
    source:
      study: "Rifkin1073"
      authors: "Jacqueline Rifkin; Keisha Cutright"
      outcome: "Stressed"
      conditions: ["Low", "High"]
  - text: "What is people's own view of abortion?"
    a: "They are asked this first."
    b: "They first say what they take God's view to be."
    answers: "7 steps, from wholly pro-choice to wholly pro-life"
    people: [[33.1, 1403, 714], [39.3, 1540, 687]]
    source:
      study: "converseS16"
      authors: "Benjamin A. Converse; Nicholas Epley"
      outcome: "coppock_dv_name"
      conditions: ["1 [Self-God-American]", "3 [God-Self-American]"]
  - text: "Someone likes family, friends, television and eating out. How well does \"feminine\" describe this person?"
    a: "It is Sarah, a committed Christian."
    b: "It is Adam, a committed atheist."
    answers: "7 steps, from not at all to very well"
    people: [[61.3, 948, 353], [25.9, 734, 345]]
    source:
      study: "Schnabel903"
      authors: "Landon Schnabel"
      outcome: "Feminine"
      conditions: ["Version 1", "Version 8"]
  - text: >-
      Do people agree that the legacy of slavery and discrimination makes it hard for black people to rise from poverty?
    a: "Nothing comes first."
    b: "They are first told that their answers, unnamed, may be shared with other researchers."
    answers: "5 steps, from agree strongly to disagree strongly"
    people: [[61.9, 1146, 255], [61.0, 1198, 255]]
    source:
      study: "Krupnikov719"
      authors: "Yanna Krupnikov"
      outcome: "systemic_racism"
      conditions: ["Group 1 Control", "Group 2 Treatment 1"]
  - text: "May firms that once discriminated favour women in hiring?"
    a: "Do people agree that such firms should not be allowed to give women special consideration?"
    b: "Do they agree with a state court's ruling that such firms may not consider gender?"
    answers: "4 steps, from strongly agree to strongly disagree"
    people: [[43.6, 871, 985], [25.1, 729, 1030]]
    source:
      study: "gashS5"
      authors: "Alison Gash; Michael Murakami"
      outcome: "coppock_dv_name"
      conditions: ["4 [No Prompt]", "1 [Court Prompt]"]
  - text: "How do people feel about the Democratic Party?"
    a: "They first write about their next holiday."
    b: "They first write about why people are proud to be American."
    answers: "from very unfavourable to very favourable"
    people: [[47.6, 867, 705], [47.9, 876, 710]]
    source:
      study: "Levendusky741"
      authors: "Matthew Levendusky"
      outcome: "Thermometer_dems"
      conditions: ["Control", "American identity prime"]
