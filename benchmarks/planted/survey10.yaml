title: Household waste and recycling
memory: true
questions:
  - {id: q1, text: "Would you say your lifestyle is green enough?", options: ["Yes", "No"], off_scale: ["Don't know"]}
  - {id: q2, text: "In the past 14 days, which of these have you put out for recycling? Select all that apply.", several: ["Paper or cardboard", "Glass", "Plastic", "Metal cans", "Something else"], off_scale: ["I did not put anything out for recycling"]}
  - {id: q3, text: "How many bags of rubbish did your household throw out in the past 7 days?", options: ["0 to 1", "1 to 2", "3 to 4", "4 or more"], off_scale: ["Don't know"]}
  - {id: q4, text: "How many kilograms of the plastic your household put out last month ended up being made into new products?", number: {min: 0, max: 100, whole: false}}
  - {id: q5, text: "Does your household currently have a separate bin for food waste?", options: ["Yes", "No"], off_scale: ["Don't know"]}
  - {id: q6, text: "How easy or difficult do you find it to tell which kinds of plastic can be recycled?", scale: ["Very difficult", "Somewhat difficult", "Neither easy nor difficult", "Somewhat easy", "Very easy"], off_scale: ["I have never tried to tell"]}
  - {id: q7, text: "How much do you agree or disagree with this statement? Households that do not recycle should not go unpunished.", scale: ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"], off_scale: ["Don't know"]}
  - {id: q8, text: "In the past 30 days, have you bought any second-hand clothes?", options: ["Yes", "No"], off_scale: ["Can't remember"]}
  - {id: q9, text: "How satisfied or dissatisfied are you with how often rubbish is collected from your home?", scale: ["Very dissatisfied", "Somewhat dissatisfied", "Neither satisfied nor dissatisfied", "Somewhat satisfied", "Very satisfied"], off_scale: ["Rubbish is not collected from my home"]}
  - {id: q10, text: "How many minutes does it take you to drive your car to the recycling centre?", number: {min: 1, max: 180, whole: true}}
  - {id: q11, text: "How concerned, if at all, are you about plastic waste in the sea?", scale: ["Not at all concerned", "Slightly concerned", "Moderately concerned", "Very concerned", "Extremely concerned"], off_scale: ["Don't know"]}
  - {id: q12, text: "Do you support or oppose a refundable deposit of 20 pence on plastic drinks bottles?", scale: ["Oppose", "Slightly support", "Moderately support", "Strongly support", "Very strongly support"], off_scale: ["Don't know"]}
