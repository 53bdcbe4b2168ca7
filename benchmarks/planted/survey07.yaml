title: Following the news
memory: true
questions:
  - {id: q1, text: "How interested, if at all, are you in news about the city, town or village where you live?", scale: ["Not at all interested", "Slightly interested", "Moderately interested", "Very interested", "Extremely interested"], off_scale: []}
  - {id: q2, text: "How many news articles did you read in the past 6 months?", number: {min: 0, max: 10000, whole: true}}
  - {id: q3, text: "Where did you get news yesterday? Select all that apply.", several: ["Television", "Radio", "A printed newspaper", "A news website or news app", "Social media", "Somewhere else"], off_scale: ["I did not get any news yesterday"]}
  - {id: q4, text: "How much do you trust national television news to report the facts accurately?", scale: ["Never", "Once a month", "Once a week", "Several times a week", "Every day"], off_scale: ["Don't know"]}
  - {id: q5, text: "Do you currently pay for a subscription to any online news service?", options: ["Yes", "No"], off_scale: ["Not sure"]}
  - {id: q6, text: "On how many of the past 7 days did you watch a news programme on television?", number: {min: 0, max: 7, whole: true}}
  - {id: q7, text: "Do you think the media are appropriate?", options: ["Yes", "No"], off_scale: ["Don't know"]}
  - {id: q8, text: "Most experts say that social media companies should be fined for hosting false news stories. Do you support or oppose such fines?", scale: ["Strongly oppose", "Somewhat oppose", "Neither support nor oppose", "Somewhat support", "Strongly support"], off_scale: ["Don't know"]}
  - {id: q9, text: "Would you oppose a rule that news websites must not publish comments that are not signed?", options: ["Yes", "No"], off_scale: ["Don't know"]}
  - {id: q10, text: "In the past 7 days, have you talked about a news story with a friend?", options: ["Yes", "No"], off_scale: ["Can't remember"]}
  - {id: q11, text: "Of the news stories you saw yesterday, how many had been checked by a second journalist before they were published?", scale: ["None", "Fewer than half", "About half", "More than half", "All"], off_scale: ["I saw no news stories yesterday"]}
  - {id: q12, text: "What one topic, if any, would you like national television news to cover more?", free_text: true}
