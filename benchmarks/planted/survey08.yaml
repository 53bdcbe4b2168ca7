title: Parents with one child at our primary school
memory: true
questions:
  - {id: q1, text: "How old is your child who attends this school, in years?", number: {min: 3, max: 13, whole: true}}
  - {id: q2, text: "How would you describe the amount of homework your child has been given this term?", scale: ["About right", "Far too little", "A little too much", "A little too little", "Far too much"], off_scale: ["Don't know"]}
  - {id: q3, text: "On how many of the past 7 days did you read with your child? Enter 0 if none.", number: {min: 0, max: 7, whole: true}}
  - {id: q4, text: "How many times have you contacted the school office?", number: {min: 0, max: 200, whole: true}}
  - {id: q5, text: "How much has your child's private tutor helped with their maths this term?", scale: ["Not at all", "A little", "A moderate amount", "A lot", "A great deal"], off_scale: []}
  - {id: q6, text: "How would you most prefer to receive the school newsletter?", options: ["By email", "By text message", "On paper", "In another way"], off_scale: ["No preference", "I do not want to receive it"]}
  - {id: q7, text: "In the past 30 days, have you hit your child when you lost your temper?", options: ["Yes", "No"], off_scale: []}
  - {id: q8, text: "How has your opinion of the school changed, if at all, since the start of this term?", scale: ["Got worse", "Stayed the same", "Improved a little", "Improved quite a lot", "Improved a great deal"], off_scale: ["Don't know"]}
  - {id: q9, text: "How easy or difficult was it to understand your child's most recent school report?", scale: ["Very difficult", "Somewhat difficult", "Neither easy nor difficult", "Somewhat easy", "Very easy"], off_scale: ["I have not read a report"]}
  - {id: q10, text: "Would you support or oppose starting the school day 30 minutes later than it starts now?", scale: ["Strongly oppose", "Somewhat oppose", "Neither support nor oppose", "Somewhat support", "Strongly support"], off_scale: ["Don't know"]}
  - {id: q11, text: "Since the start of this term, have you spoken face to face with your child's class teacher?", options: ["Yes", "No"], off_scale: ["Can't remember"]}
  - {id: q12, text: "Where a trip that the school has arranged for a whole class costs more than the amount that parents who were asked to contribute have between them offered to pay, to what extent would you support or oppose the difference being met from money that would otherwise have been kept for later trips by other classes?", scale: ["Strongly oppose", "Somewhat oppose", "Neither support nor oppose", "Somewhat support", "Strongly support"], off_scale: ["Don't know"]}
