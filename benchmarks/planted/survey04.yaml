title: Life on your street
memory: true
questions:
  - {id: q1, text: "How long have you lived at your current address?", options: ["Less than 1 year", "At least 1 year but less than 5 years", "At least 5 years but less than 10 years", "10 years or more"], off_scale: []}
  - {id: q2, text: "What type of home do you live in?", options: ["Detached house", "Semi-detached house", "Terraced house"], off_scale: []}
  - {id: q3, text: "How safe or unsafe do you feel walking alone on your street after dark?", scale: ["Very unsafe", "Somewhat unsafe", "Neither safe nor unsafe", "Somewhat safe", "Very safe"], off_scale: ["I never walk there alone after dark"]}
  - {id: q4, text: "On how many of the past 7 days did you talk face to face with a neighbour?", number: {min: 0, max: 7, whole: true}}
  - {id: q5, text: "How involved are you in things around here?", scale: ["Not at all involved", "Slightly involved", "Moderately involved", "Very involved", "Extremely involved"], off_scale: []}
  - {id: q6, text: "How many of the households on your street voted in the most recent council election?", number: {min: 0, max: 1000, whole: true}}
  - {id: q7, text: "How satisfied or dissatisfied are you with the lighting on your street?", scale: ["Dissatisfied", "Fairly satisfied", "Satisfied", "Very satisfied", "Completely satisfied"], off_scale: ["There is no lighting on my street"]}
  - {id: q8, text: "In the past 30 days, which of these have you seen on your street? Select all that apply.", several: ["Litter", "Graffiti", "Dog mess", "Broken glass"], off_scale: ["None of these"]}
  - {id: q9, text: "Wouldn't you agree that a lower speed limit would make your street a better place to live?", options: ["Yes", "No"], off_scale: ["Don't know"]}
  - {id: q10, text: "How comfortable or uncomfortable would you feel asking a neighbour to take in a parcel for you?", scale: ["Very uncomfortable", "Somewhat uncomfortable", "Neither comfortable nor uncomfortable", "Somewhat comfortable", "Very comfortable"], off_scale: ["I have no neighbours"]}
  - {id: q11, text: "How much do you agree or disagree with this statement? It is not unusual for me not to recognise people on my street.", scale: ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"], off_scale: []}
  - {id: q12, text: "How likely are you to move home in the next 12 months?", scale: ["Not at all likely", "Slightly likely", "Moderately likely", "Very likely", "Extremely likely"], off_scale: ["Don't know"]}
