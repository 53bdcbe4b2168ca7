title: Food shopping and cooking
memory: true
questions:
  - {id: q1, text: "Do you shop for food locally on a regular basis?", options: ["Yes", "No"], off_scale: ["Don't know"]}
  - {id: q2, text: "On how many of the past 7 days did you cook an evening meal at home?", number: {min: 0, max: 7, whole: true}}
  - {id: q3, text: "In the past 7 days, from which of these did you buy food? Select all that apply.", several: ["A supermarket, in person", "A convenience store, in person", "A market stall", "An online shop", "Somewhere else"], off_scale: ["I did not buy food in the past 7 days"]}
  - {id: q4, text: "How important is price to you when you choose which food to buy?", scale: ["Not at all important", "Slightly important", "Moderately important", "Very important", "Extremely important"], off_scale: ["I do not buy food"]}
  - {id: q5, text: "In the past 12 months, how many times did you buy fresh vegetables?", number: {min: 0, max: 1000, whole: true}}
  - {id: q6, text: "How would you rate the freshness of the fruit at the supermarket you visited most recently?", scale: ["Poor", "Good", "Very good", "Excellent", "Outstanding"], off_scale: ["Don't know", "I do not visit supermarkets"]}
  - {id: q7, text: "How much do you enjoy cooking, if at all?", scale: ["Not at all", "A little", "A moderate amount", "A lot", "A great deal"], off_scale: ["I never cook"]}
  - {id: q8, text: "What is the main reason you have switched to cheaper food brands in the past 6 months?", free_text: true}
  - {id: q9, text: "Did you eat any fresh fruit yesterday?", options: ["Yes", "No"], off_scale: ["Can't remember"]}
  - {id: q10, text: "Do you agree or disagree that supermarkets should not be prevented from selling food after its best-before date?", scale: ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"], off_scale: ["Don't know"]}
  - {id: q11, text: "In the past 4 weeks, how often did you write a list before going food shopping?", scale: ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"], off_scale: ["I did not go food shopping"]}
  - {id: q12, text: "Including yourself, how many people currently live in your household? Count both adults and children.", number: {min: 1, max: 30, whole: true}}
