title: Visitors to the central library
memory: true
questions:
  - {id: q1, text: "Is today your first visit to this library?", options: ["Yes", "No"], off_scale: ["Not sure"]}
  - {id: q2, text: "How many books have you borrowed from this library?", number: {min: 0, max: 500, whole: true}}
  - {id: q3, text: "How did you travel for the longest part of your journey to the library today?", options: ["On foot", "By car", "By bicycle", "By train"], off_scale: []}
  - {id: q4, text: "Which of these have you done at the library today? Select all that apply.", several: ["Borrowed or returned an item", "Read or studied", "Used a library computer", "Attended an event", "Something else"], off_scale: ["None of these"]}
  - {id: q5, text: "How satisfied or dissatisfied are you with the library's opening hours and choice of books?", scale: ["Very dissatisfied", "Somewhat dissatisfied", "Neither satisfied nor dissatisfied", "Somewhat satisfied", "Very satisfied"], off_scale: ["Don't know"]}
  - {id: q6, text: "How noisy was the library during your visit today?", scale: ["Not at all noisy", "Slightly noisy", "Moderately noisy", "Very noisy", "Extremely noisy"], off_scale: []}
  - {id: q7, text: "How easy or difficult was it to find a free seat in the library today?", scale: ["Very difficult", "Somewhat difficult", "Neither easy nor difficult", "Somewhat easy", "Very easy"], off_scale: ["I did not look for a seat"]}
  - {id: q8, text: "Have you used the OPAC during your visit today?", options: ["Yes", "No"], off_scale: ["Don't know"]}
  - {id: q9, text: "How likely are you to visit this library again in the next 30 days?", scale: ["Not at all likely", "Slightly likely", "Moderately likely", "Very likely", "Extremely likely"], off_scale: ["Don't know"]}
  - {id: q10, text: "Libraries are a lifeline for many isolated older people. Do you support or oppose increasing the town's library budget?", scale: ["Strongly oppose", "Somewhat oppose", "Neither support nor oppose", "Somewhat support", "Strongly support"], off_scale: ["Don't know"]}
  - {id: q11, text: "How old are you?", options: ["Under 25", "25 to 35", "35 to 50", "50 to 65", "65 or older"], off_scale: ["Prefer not to say"]}
  - {id: q12, text: "What one thing, if anything, would you most like to change about this library?", free_text: true}
