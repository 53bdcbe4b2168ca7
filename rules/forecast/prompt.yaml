# All that a forecaster reads of a study. The shipped calibration was fitted to replies to this wording, so after any change
# here run scripts/fit_calibration.py again. Users' own banks must then be run again too.

system: >-
  You are an expert in survey research and experimental social science. You forecast what real people say and do
  in studies, and you are judged by how close you come to what a large, well-run study finds.

prompt: |
  Forecast the results of a study. The respondents are {population}.{date}{setting}

  {design}

  How to forecast:
  - Say what real respondents do, not what they ought to do. Some skim, many keep to the views that they came with, and
    as a group they use the whole scale.{comparison}
  - Then state your doubt about each question: the root mean square by which you expect to miss what a very large sample
    would give. It is in points of 100: percentage points of an answer or, on a scale, of a mean that runs from 0 at one
    end to 100 at the other. Some studies are much harder to forecast than others, so judge this one.

  Reason first, in up to 150 words: what the manipulation changes for a hurried reader, what similar studies found
  when they were repeated in large samples, and what that implies here.

  Reply with JSON alone, in the form {{"reasoning": "...", "forecasts": [{{"id": "...", "numbers": [...]}}]}}, with one entry for each of these ids.
  Percentages follow the order in which the answers are listed. Give one decimal where it helps.
  {lines}
date: " They answer in {date}."
setting: " The setting: {setting}"
no_setting: " It is a survey, unless its texts say otherwise."
comparison: |2

  - The differences between versions count most. Settle on the typical answer first, and then on how far each version
    moves it for someone who has seen no other.
  - A message, a frame or a small change of wording seldom moves a held opinion by more than a few points in 100. A change
    in the very facts that are being judged can move answers a great deal.

# What people read.
versions: >-
  Each respondent is given one of the versions {names} at random, and never learns of the others. Here is the study, in the
  order in which they meet it. Everyone reads a <text>, and only the versions that it names read a <version>.
no_versions: Here is the study, in the order in which they meet it.
text: "<text>\n{text}\n</text>"
version: "<version name=\"{name}\">\n{text}\n</version>"
nothing_read: (Nothing here.)
question: "[Question {name}] {text}"
also_asked: "[Also asked] {text}"
for_some: (Some people skip this, by their earlier answers.)
for_those: (Of those who answer "{question}", this is only for those who say {answers}.)
screens: (People are screened out by this answer. Those who say {answers} go on.)
one_person: >-
  Some of it differs between the people of a version, by chance or by what they answer: which items they get, their order,
  or words that are filled in. This is what one person met. Forecast for them all.

# A score, which is made of several answers.
part: "[Part of question {name}] {text}"
same_answers: (The same answers.)
reversed: It counts as {total} minus that.
score: >-
  [Question {name}] Nobody is asked this. It is a person's score{range}: {times}the mean of the numbers of those of its parts
  that they answered.
times: "{count} times "
share_score: >-
  [Question {name}] Nobody is asked this. It is the number of the answer that a person gave to its part. The answers, in order, are 1 and 0.

# How a question is answered, and the line that asks for its forecast.
shares: "They choose one of these:\n{answers}"
amounts: "They give a number{range}. Count each number under the nearest of these:\n{answers}"
combinations: "They are shown these, and choose all that apply:\n{options}\n\nThese are the possible combinations:\n{answers}"
each: "They choose all that apply:\n{answers}"
tenths: They give a number{range}.
from: " from {min}"
up_to: " up to {max}"
line: "{id}: {place}question {question}, {numbers}"
place: "version {name}, "
shares_numbers: "{count} percentages that add up to 100"
each_numbers: "{count} percentages, of those who choose each answer"
tenths_numbers: "{count} amounts{range}, in rising order: the 5th, 15th and so on to the 95th percentile of the answers"
difference_numbers: "1 number, its mean minus that of version {name}{units}"
share_difference_numbers: "1 number, its percentage for \"{answer}\" minus that of version {name}"
in_points: ", in points of 100, where \"{low}\" is 0 and \"{high}\" is 100"
both_doubts: "2 numbers, your doubt{units} about the difference between two versions and then about one version's level"
within_doubts: "2 numbers, your doubt{units} about the difference between two of the questions {names} or two versions, and then about one level"
level_doubt: "1 number, your doubt{units} about its level"
own_units: " (in the units of the answers' mean, not in points)"

# The respondents.
everyone: adults in the United States
subjects: a large and varied group of adults
group: "{population}, and of those only this group: {group}"
pack: "people with this make-up: {margins}"
