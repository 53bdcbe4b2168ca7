title: Sleep and evening routines
memory: true
questions:
  - {id: q1, text: "About how many hours did you sleep last night?", number: {min: 0, max: 24, whole: false}}
  - {id: q2, text: "How would you rate the quality of your sleep over the past 7 nights?", scale: ["Very poor", "Poor", "Neither good nor poor", "Good", "Very good"], off_scale: []}
  - {id: q3, text: "What was your sleep onset latency last night?", options: ["Less than 15 minutes", "15 to 29 minutes", "30 to 59 minutes", "60 minutes or more"], off_scale: ["Don't know"]}
  - {id: q4, text: "How many daytime naps have you taken lately?", number: {min: 0, max: 100, whole: true}}
  - {id: q5, text: "Did you use an alarm to wake up today?", options: ["Yes", "No"], off_scale: []}
  - {id: q6, text: "How comfortable is the bed you usually sleep in?", options: ["Yes", "No"], off_scale: ["Don't know"]}
  - {id: q7, text: "Which of these did you do in the hour before you last went to bed? Select all that apply.", several: ["Watched television", "Used a mobile phone", "Read a printed book", "Had a bath or shower", "Ate something"], off_scale: ["None of these"]}
  - {id: q8, text: "On how many nights in the past 2 years did you go to bed after midnight?", number: {min: 0, max: 731, whole: true}}
  - {id: q9, text: "When your worries about work kept you awake in the past 7 nights, what did you do to get to sleep?", free_text: true}
  - {id: q10, text: "How sleepy do you feel right now?", scale: ["Not at all sleepy", "Slightly sleepy", "Moderately sleepy", "Very sleepy", "Extremely sleepy"], off_scale: []}
  - {id: q11, text: "How dark was the room you slept in last night?", scale: ["Not at all dark", "Slightly dark", "Fairly quiet", "Very dark", "Completely peaceful"], off_scale: ["Can't remember"]}
  - {id: q12, text: "On how many of the past 7 days did you drink coffee after 6 pm? Enter 0 if none.", number: {min: 0, max: 7, whole: true}}
