# Short pieces that silab adds to rules, questions and tools. Subjects read all of them.

# How to answer, after each question.
choice: "Answer with one of these:\n{options}"
several: "Answer with all of these that you choose, and no others:\n{options}"
whole_number: a whole number
any_number: a number
number: Answer with {number}.
number_min: Answer with {number}, {min} or more.
number_max: Answer with {number}, {max} or less.
number_min_max: Answer with {number} from {min} to {max}.
text: Answer in your own words.
fields: "Answer with a JSON object that has these keys: {names}."

# The same, when the model states probabilities.
distribution_persona: |
  Instead of one answer, say how likely you would be to give each of the answers below.{nearest}
  Reply with a JSON object that maps each key to a probability from 0 to 1. They must add up to 1.
  {answers}
distribution_population: |
  Instead of answering for yourself, picture a large and varied group of adults who are asked this.
  Say what share of them would give each of the answers below.{nearest}
  Reply with a JSON object that maps each key to a share from 0 to 1. They must add up to 1.
  {answers}
distribution_grid: Count an amount that is not listed under the nearest one that is.

# Follows a rule that has no backstory of its own, under the rules_skills strategy.
background: "This is what there is to know about you:\n\n{backstory}"

# What a subject remembers in a questionnaire with `memory: true`.
earlier_answer: "Earlier question: {question}\nYour answer: {answer}"
earlier_unanswered: "Earlier question: {question}\nYou gave no answer."

module_limit: You may use at most {most} modules for this question.

# The descriptions of the two subject tools.
get_survey_skill: |
  Call this first, once for each question. It returns the steps for working out your answer. Choose the skill that fits:
  {skills}
get_persona_modules: |
  Recall facts about your own life and views, by topic. Call it after get_survey_skill, with your own persona_id and
  only the modules that bear on the question.
