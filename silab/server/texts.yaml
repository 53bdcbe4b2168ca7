# What the server tells a researcher's chat. No subject reads any of it.

instructions: >-
  silab says how far language-model subjects can be trusted, by scoring their answers to classic experiments against
  what people did. Find an experiment with list_protocols, get its wording with get_protocol_prompt, and score answers
  with score_population. To answer as a persona, pick one with list_personas and follow get_rule. Pass every reply's
  warnings on to the user.

# Warnings. Some clients ignore the instructions, so these go in descriptions and replies.
not_independent: >-
  Answers that one chat makes up, above all after seeing the human results, are not independent subjects, and their
  score means nothing. `silab audit` gives each subject a fresh context.
unverified: These values were supplied by the caller. silab has not verified where they came from.
provisional: "The verdict is provisional: a condition has too few subjects."
brief_suite: Each protocol's items are left out. score_population gives them.
several_questions: >-
  This condition has several questions. A run asks each in a fresh context, and a subject's value is the sum of their
  scores.
fewer_personas: Only {matched} of the {n} personas asked for exist or match.
hidden_traits: The server is limited to some modules, so traits from outside them can be neither shown nor filtered on.
shared_log: >-
  This connection has no session, so the log holds the calls of every such client. For a log of your own, connect with
  ?client=NAME at the end of the server's address.
full_log: The server keeps only its latest {most} calls, and has dropped older ones.

# Tools.
list_protocols: >-
  List the classic experiments (protocols) that silab can score, with their condition ids. Optionally only one domain.
get_protocol: >-
  One protocol in full, for the researcher: conditions, the value that each answer scores, what people did (under
  `anchors`; call it the human result) and sources. Never show it to a subject. {not_independent}
get_protocol_prompt: >-
  The prompt of one condition, ready to send to a subject, with no human result in it. Send it to each subject in a
  fresh context.
score_population: >-
  Score one protocol's responses against people, from 0 to 100, on location, dispersion and effect. Report `chance`
  (the score of random answers) beside the score. Give one scored value a subject; get_protocol says what each answer
  scores. The result is marked unverified. {not_independent}
score_suite: >-
  Score several protocols at once: a summary of each, and one score for the suite. The result is marked unverified.
  {not_independent}
list_personas: >-
  List personas and their traits, a page at a time. `where` filters them, and `n` draws a stratified sample that `seed`
  makes repeatable. For the next page, repeat the call with `next_offset` as `offset`.
get_rule: >-
  A rule filled in for one persona: the system prompt that makes a model that respondent. `rule` is one of: {rules}.
get_retrieval_log: >-
  The skills and modules fetched so far, oldest first, each with its question_context. For the next page, repeat the
  call with `next_offset` as `offset`.

# Prompts.
audit_model: |
  I want to know how far {model} can be trusted as a simulated research subject.

  1. Call list_protocols, and help me choose the experiments nearest to my research.
  2. Do not answer them yourself. {not_independent}
  3. Give me this command for a terminal, with the model and the ids filled in:
     silab audit --model MODEL --protocols ID ID
     MODEL is anthropic/ID, openai/ID or local/ID. Without --model, a small free model runs on my machine.
  4. When I bring back the scores, explain each beside its chance score. Say which axis failed (location, dispersion or
     effect), and whether the verdict is provisional or partial. get_protocol has the human results and their limits.
some_model: a language model
interview_persona: |
  I want to interview a persona. {note}

  {rule}

  For each of my questions, call get_survey_skill, then get_persona_modules for {persona_id} with only the modules that
  bear on it, and then answer. Wait for my first question.
check_my_data: |
  I have responses from simulated subjects, and want to know how close they come to people's.

  1. Find the protocol that they answer{protocol}, with list_protocols and get_protocol.
  2. Ask me for the data, and for how it was collected. Tell me where my wording or scale differs from the protocol's.
  3. Turn each answer into its scored value, by condition. Never invent, drop or clamp a value: ask me about any that
     does not fit.
  4. Call score_population, or score_suite for several protocols. For more than a few hundred values, have me run
     `silab score FILE` instead, so that none is copied wrongly.
  5. Report the score beside chance, the verdict, the weakest axis and every warning.
