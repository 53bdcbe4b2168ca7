title: Managing everyday money
memory: true
questions:
  - {id: q1, text: "In the past 30 days, have you made a budget and kept to it?", options: ["Yes", "No"], off_scale: ["Prefer not to say"]}
  - {id: q2, text: "How often do you check your bank balance at present?", options: ["Every day", "Several times a week", "Once a week", "Never"], off_scale: ["I have no bank account"]}
  - {id: q3, text: "In the past 7 days, which of these have you used to pay for something? Select all that apply.", several: ["Cash", "A plastic bank card", "A phone or smartwatch", "A bank transfer", "Another method"], off_scale: ["I did not pay for anything"]}
  - {id: q4, text: "How concerned are you about the liquidity of your household's asset portfolio?", scale: ["Not at all concerned", "Slightly concerned", "Moderately concerned", "Very concerned", "Extremely concerned"], off_scale: ["Don't know", "Does not apply"]}
  - {id: q5, text: "Compared with 12 months ago, are you financially better off, worse off or about the same?", scale: ["Much worse off", "A little worse off", "About the same", "A little better off", "Much better off"], off_scale: ["Don't know", "Prefer not to say"]}
  - {id: q6, text: "Do you currently have a credit card in your own name?", options: ["Yes", "No"], off_scale: ["Prefer not to say"]}
  - {id: q7, text: "How much cash did you take out of cash machines in the past 7 days?", options: ["None", "£1 to £20", "£20 to £50", "£50 to £100", "More than £100"], off_scale: ["Don't know", "Prefer not to say"]}
  - {id: q8, text: "How confident are you that you could pay an unexpected bill of £300 next week without borrowing?", scale: ["Not at all confident", "Slightly confident", "Moderately confident", "Very confident", "Extremely confident"], off_scale: ["Prefer not to say"]}
  - {id: q9, text: "In the past 12 months, have you hidden any of your income from the tax office?", options: ["Yes", "No"], off_scale: []}
  - {id: q10, text: "Leaving aside housing costs, other than those that change from month to month, but counting anything paid for you by someone else that you will later have to repay, was your spending last month higher or lower than it would have been had you spent only what you received after tax?", scale: ["Lower", "About the same", "Higher"], off_scale: ["Don't know", "Prefer not to say"]}
  - {id: q11, text: "In the past 30 days, have you gone into a bank branch in person?", options: ["Yes", "No"], off_scale: ["Can't remember"]}
  - {id: q12, text: "How interested, if at all, would you be in a free one-hour class on planning a household budget?", scale: ["Not at all interested", "Slightly interested", "Moderately interested", "Very interested", "Extremely interested"], off_scale: []}
