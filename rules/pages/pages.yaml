# What silab adds to the pages of a questionnaire that has a flow. Subjects read all of it.

opening: |
  You are taking a survey, one page at a time. Each thing to answer has a number in square brackets.
  Answer those on the last page, with JSON: {{"answers": [{{"id": "1", "answer": ["..."]}}]}}
  An answer is a list that holds an option's exact words, a number or your own text. It holds more than one only where
  you may choose several, and none where you leave it blank.
opening_singly: You are taking a survey. Answer the last question below.
page: "--- Page {number} ---"
answer_now: "Now answer {ids}."
span: "{first} to {last}"
answered: "Your answers:\n{answers}"
blank: (left blank)
unusable: (no answer)
given: "Your answer: {answer}"

each: "For each of {ids}:"
choose_least: Choose at least {least}.
choose_most: Choose at most {most}.
alone: "If you choose {option}, choose nothing else."
write_least: Write at least {least} characters.
write_most: Write at most {most} characters.
optional: You may leave it blank.
not_applicable: Leave it blank if it does not apply.
beside: "Only if you chose {option}, write in the box beside it."
beside_row: "The box beside {option}."
total: "These must add up to {total}: {ids}."
ranks: "Rank these, with 1 first, and use each rank once: {ids}."
line_total: "Each row must add up to {total}, or else each column, as the question says: {ids}."
line_ranks: "Rank within each row, or else within each column, as the question says. Start at 1, and use each rank once there: {ids}."
default: "It is already set to: {answer}. You may keep that or change it."
ValidEmail: Give an email address.
ValidZip: Give a postal code.
ValidPhone: Give a phone number.
ValidDate: Give a date.
ValidTextOnly: Use no digits.

described: "[Picture: {text}]"
described_media: "[Recording or embedded page: {text}]"
picture: "[Picture {code}]"
missing_picture: "[A picture is missing here.]"
missing: "[Something is missing here.]"

# Only a forecaster reads this, of a design that varies a factor within subjects.
any_order: The same people answer all of these questions. Those that differ only in a detail come in a random order.

# For a forecaster, about the questions that it is not asked to forecast.
varies: "[This part differs between people. One of them gets:]\n{text}"
also_asked: "[They answer this too:]\n{text}"
