title: Staff survey on working life
memory: true
questions:
  - {id: q1, text: "How long have you worked for your current employer?", options: ["Up to 1 year", "1 to 3 years", "3 to 5 years", "5 to 10 years", "10 years or more"], off_scale: []}
  - {id: q2, text: "Overall, how satisfied or dissatisfied are you with your current job?", scale: ["Very dissatisfied", "Somewhat dissatisfied", "Neither satisfied nor dissatisfied", "Somewhat satisfied", "Very satisfied"], off_scale: []}
  - {id: q3, text: "In the past 4 weeks, how often did you feel tired at the end of your working day?", scale: ["Never", "Sometimes", "Rarely", "Often", "Always"], off_scale: ["I did not work in the past 4 weeks"]}
  - {id: q4, text: "How clear and fair are the rules for promotion at your workplace?", scale: ["Not at all", "Slightly", "Moderately", "Very", "Extremely"], off_scale: ["Don't know"]}
  - {id: q5, text: "On how many of the past 7 days did you work from home for the whole of your working day? Enter 0 if none.", number: {min: 0, max: 7, whole: true}}
  - {id: q6, text: "If your employer were to introduce an arrangement under which staff who, with their manager's approval, work longer days in one week could take the extra hours off in the next, unless this left their team short of cover, how likely would you be to apply for it?", scale: ["Not at all likely", "Slightly likely", "Moderately likely", "Very likely", "Extremely likely"], off_scale: ["Don't know"]}
  - {id: q7, text: "How much say do you have over the time you start work each day?", scale: ["None", "A little", "A moderate amount", "A lot", "A great deal"], off_scale: []}
  - {id: q8, text: "As part of your current job, do you supervise any other employees?", options: ["Yes", "No"], off_scale: []}
  - {id: q9, text: "In the past 12 months, have you attended a training course that your employer paid for?", options: ["Yes", "No"], off_scale: ["Not sure"]}
  - {id: q10, text: "What percentage of the staff in your organisation are privately thinking about leaving their job?", number: {min: 0, max: 100, whole: true}}
  - {id: q11, text: "What, if anything, do you like most about your current job?", free_text: true}
  - {id: q12, text: "In the past 3 months, have you lied to your manager about being ill to get a day off?", options: ["Yes", "No"], off_scale: []}
