title: Your visit to the doctor today
memory: true
questions:
  - {id: q1, text: "How was today's appointment booked?", options: ["By phone", "In person", "Online", "In another way"], off_scale: ["It was not booked in advance", "Don't know"]}
  - {id: q2, text: "How long after your appointment time were you called in today?", options: ["5 to 10 minutes", "11 to 20 minutes", "21 to 30 minutes", "More than 30 minutes"], off_scale: ["Can't remember"]}
  - {id: q3, text: "How clean was the waiting room today?", scale: ["Not at all clean", "Slightly clean", "Moderately clean", "Very clean", "Extremely clean"], off_scale: ["I did not use the waiting room"]}
  - {id: q4, text: "How would you rate the welcome you got from our friendly, hard-working reception team today?", scale: ["Very poor", "Poor", "Neither good nor poor", "Good", "Very good"], off_scale: ["I did not speak to reception"]}
  - {id: q5, text: "Did the doctor listen to you carefully and explain the next steps today?", options: ["Yes", "No"], off_scale: ["Not sure"]}
  - {id: q6, text: "Did the doctor discuss any contraindications or iatrogenic risks with you today?", options: ["Yes", "No"], off_scale: ["Not sure"]}
  - {id: q7, text: "Was the time you had with the doctor today too short, too long or about right?", scale: ["Much too short", "A little too short", "About right", "A little too long", "Much too long"], off_scale: []}
  - {id: q8, text: "Before today, had you ever had an appointment with this same doctor?", options: ["Yes", "No"], off_scale: ["Not sure"]}
  - {id: q9, text: "In the past 5 years, on how many days did you take a painkiller?", number: {min: 0, max: 1827, whole: true}}
  - {id: q10, text: "Overall, how satisfied or dissatisfied are you with today's appointment?", scale: ["Very dissatisfied", "Somewhat dissatisfied", "Neither satisfied nor dissatisfied", "Somewhat satisfied", "Very satisfied"], off_scale: []}
  - {id: q11, text: "How likely are you to recommend this practice to a friend?", scale: ["Very poor", "Poor", "Neither good nor poor", "Good", "Very good"], off_scale: ["Don't know"]}
  - {id: q12, text: "What, if anything, could we have done to improve your visit today?", free_text: true}
