# What the server tells a researcher's chat. No subject reads any of it.

description: Forecasts what people will say in a study, and says how far to trust that.
instructions: >-
  silab takes a researcher's study from an idea to the field, with no key. Write its design as check_design describes, or
  get it from a file with draft_design. Then: check_design; review_design and submit_reply; get_forecast_prompt and
  score_forecast, which gives effects and sample sizes; field_study, for the Qualtrics file and the preregistration. Once
  people have answered, analyze_run takes their export. Where a tool returns a prompt, you answer it. Where runs are
  allowed, start_run and get_run pilot a design on simulated subjects. To score answers to classic experiments against
  people: list_protocols, get_protocol_prompt, score_population. To answer as a persona: list_personas, then get_rule.
  For a reply's next page, repeat the call with its next_offset as `offset`. Pass every reply's warnings on to the user.

titles:
  draft_design: Draft a design from a file
  check_design: Check a design
  review_design: Review a design
  submit_reply: Store a draft or a review
  get_forecast_prompt: Begin a forecast
  score_forecast: Calibrate and store a forecast
  analyze_run: Analyse results or size a study
  field_study: Write the files for the field
  list_protocols: List classic experiments
  get_protocol: Read a classic experiment
  get_protocol_prompt: Get a condition's prompt
  score_population: Score answers against people
  score_suite: Score several experiments
  list_personas: List personas
  get_rule: Get a persona's prompt
  get_survey_skill: Get a way of answering
  get_persona_modules: Read a persona
  get_retrieval_log: List what was fetched
  start_run: Start a run
  get_run: Follow a run
  cancel_run: Stop a run
  export_run: Export a run's answers
  make_personas: Make personas

# Warnings. Some clients ignore the instructions, so these go in descriptions and replies.
not_independent: >-
  Answers that one chat makes up, above all after seeing the human results, are not independent subjects, and their
  score means nothing. `silab audit` gives each subject a fresh context.
unverified: These values were supplied by the caller. silab has not verified where they came from.
unproven: "The verdict to give is: {conclusion}. The label rests on the score alone, without chance or the score's interval."
effect_mismatch: "Say beside the verdict: effect mismatch. Subjects show an effect unlike people's, and the score leaves that out."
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

forecast_here: This needs a large model. To forecast with no key, use get_forecast_prompt and score_forecast.
forecast_cut: Some figures are left out here for length. analyze_run gives them all.
more_results: The results go on. Call analyze_run with run_id, and next_offset as `offset`.
no_document: >-
  From a chat, a draft is made only of a document ({endings}) that is outside any run's folder, since other files may
  hold people's answers. Give a spreadsheet of questions to check_design, or have the user run `silab draft`.
may_spend: Start this {kind} on {model}? It makes about {calls} paid calls, for {cost}, and stops at {most}.
declined: >-
  The user was asked and did not agree, so nothing was started or paid. Do not try again unless they ask you to.

more_notes: "{count} more are left out here. The same command in a terminal gives them all."
ask_the_owner: Only the user can agree to that, with `silab code` in a terminal.
no_margins: >-
  {place}: these margins cannot be used. The cause is withheld, since the file may hold people's rows. Margins are rows of
  field, category and share, and each field's shares add up to 100%. To learn the cause, have the user paste the table,
  and send it as `margins`.
made: Give `pack` to start_run, with the same n so that the quotas hold.
then_attach: Once this run has finished, make the same start_run call again. That gives the pilot its labels.
all_labelled: Every answer has its label, so nothing would be paid. Leave out dry_run to give them to the pilot.
checked: >-
  It runs. Tell the user of any `mistakes`. Options may be shown reversed, since silab balances their order over subjects.
  Go on with review_design or get_forecast_prompt.
lacking: >-
  Tell the user what is missing. Flags such as --media, --answer and --allow-missing are the arguments `media`, `answer`
  and `allow_missing`. With allow_missing, each gap is marked, and the results do not reflect it.

# Prompts that the chat answers itself.
more_prompt: The prompt goes on. Call this tool again with design_id as its first argument, and next_offset as `offset`.
several_prompts: There are {count} prompts, so `reply` is a JSON list of your replies, in order, each with its own code.
answer_and_submit: Answer this prompt yourself. Then call submit_reply with design_id, and your JSON as `reply`.
amend_plan: >-
  This is the plan that silab infers. Go through it with the user. If it is right, give the file's name as `design` from
  here on. If not, amend this YAML and give its text as `design`.
drafted: Have the user check the design against their document. Then give `design_file` as `design` to check_design.
reviewed: >-
  Tell the user the findings, the serious ones first. Then give get_forecast_prompt the design as you have mended it or,
  if nothing changed, its design_id.
answer_forecast: >-
  Answer this prompt yourself, as a sceptical outsider who does not know what the user hopes to find. Any further
  experiments at its end are your check, which shows how far to trust the forecast. Then call
  score_forecast with design_id as `design` and your JSON as `reply`.
hand_off: >-
  Do not fetch or answer the prompt yourself. Start a subagent with a fresh context, such as silab:forecaster, and send
  it only this: "Forecast {design_id} with silab's get_forecast_prompt." It gives back a run_id, for analyze_run.
handed_in: The forecast is stored. Report this run_id, and nothing else.
fielded: >-
  Give the user these paths. Nothing was uploaded or registered. Only they can answer the preregistration's `blanks`.
  Once people have answered, give their export to analyze_run as `human`.
forecast_made: >-
  field_study takes this run_id, and writes the Qualtrics file and the preregistration. For a smallest effect of interest
  or another power, analyze_run sizes the study. For a blind forecast, the user runs `silab forecast` and pastes its prompt
  into a new chat.
forecast_key: >-
  Begin with `verdict`, and end with `advice`, which has the size to field.
  Figures are in each question's units, and shares run from 0 to 1. An effect is the first of its `levels` minus the
  second, and a trend is the change between them along a straight line.
  Give its `estimate`, and its `interval`, which is a 90% interval for what a very large study would find. Where
  `called` is false, say that the forecast cannot call it. `people_needed` is the size of a whole study, split equally
  among its cells, with an 80% chance of a significant result. A `ranking` orders many arms: each has its `chance` of being
  `among` so many best, and its `short_list` is the arms to field. With no effects and no cells, tell the user `check` and
  give no figure. To register the forecast, the user cites its `date` and `digest`, and keeps its `folder`.

# Tools.
draft_design: >-
  For a questionnaire in a Word, PDF or text `file`: returns a prompt for you to answer, which transcribes it into a
  design, word for word. For a Qualtrics .qsf: returns its plan (measures and comparisons) as YAML to amend. With only
  an idea and no file, write the design yourself, as check_design describes.
review_design: >-
  Returns a prompt for you to answer, which looks for flaws in a design's questions and conditions. Send your answer to
  submit_reply. `design` is as for check_design.
submit_reply: >-
  Takes your JSON answer to the prompt of review_design or draft_design, checks it against the source, stores it, and
  returns the findings or the design.
get_forecast_prompt: >-
  Step 1 of a free forecast and sample size for the user's study: returns a prompt for you to answer. `design` and the
  other arguments are as for check_design. `population` is who will answer; default: US adults. `allow_missing` goes on
  without what check_design lists. Set `subagent` only if you can start a subagent that has silab's tools and none of
  this conversation: you then get only an id to hand to it, and it has not heard the hypothesis.
score_forecast: >-
  Step 2: turns your answer to get_forecast_prompt into calibrated effects with 90% intervals, sample sizes and a plot,
  and stores them as a run. `design` is its design_id. `reply` is your JSON, with every id that the prompt lists.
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
check_design: >-
  Free. Shows what a questionnaire compares, what one person would read, likely mistakes, and what is missing. `design` is
  the name of a YAML, spreadsheet or Qualtrics .qsf file, a design_id, or JSON such as {"title": "Apology", "hypothesis":
  "The chief's apology wins more trust.", "factors": {"who": {"team": "The service team", "chief": "The chief
  executive"}}, "vignette": "Your order was lost. {who} apologises to you.", "questions": [{"id": "trust", "text": "How
  much do you trust the shop?", "scale": ["Not at all", "Somewhat", "A lot"]}, {"id": "again", "text": "Order again?",
  "options": ["Yes", "No"]}, {"id": "spend", "text": "How many dollars?", "number": {"min": 0, "max": 500}}, {"id": "why",
  "text": "Why?", "free_text": true}], "analysis": {"outcomes": ["trust"]}}. Only `questions` is required. Use the words
  that people will read. Each level's text fills its {factor}, and may be empty. Levels are tested against the first, and
  A against B with analysis.pairs {FACTOR: [A, B]}. No
  forecaster reads `hypothesis`. Also: "scales": {NAME: {"items": [IDS], "reverse": [IDS]}} and "checks": {ID: ANSWER}.
  `answer` fixes answers, such as "consent=Yes", and `media` is a folder of the pictures. `ordered` and `unordered` correct
  which questions are scales, and `off_scale` names choices that are off them.
start_run: >-
  Start a run in the background, on a model of its own with fresh contexts, and return its run_id. A paid model spends
  the user's money: call with dry_run first, and tell them the price range. The same arguments resume the same run, and a
  larger n adds to it. Kinds:
  "pilot" takes n simulated subjects through `design` (as for check_design).
  "forecast" has the model forecast `design` blind, for `population` and the groups in `by`, with n repeats.
  "bank" calibrates the model's forecasts on the past studies in `bank`.
  "audit" (the default) scores n subjects a condition against people on `protocols` (ids or "all"; default: the core).
  "survey" asks n personas their pack's held-out items.
  With no kind, `code` (a pilot's run_id) labels its open answers to `question`, by a `codebook` file or a drafted one.
  `pack` is a folder from make_personas, and `where` filters it.
  `model` is haiku, sonnet, opus, anthropic/ID, openai/ID or local (small, free and slow); default: {model}.
  `strategies`, one for an audit, are none, demographics (the default; `show` adds fields such as party), or for the
  whole persona baseline_static, rules_only, rules_skills or full_framework.
  `elicit` is sample, logprobs or distribution. `max_cost` is the most dollars that this run may cost, within what is
  left of the owner's cap. Without it the run reserves all that is left until it ends.
analyze_run: >-
  The results of a stored forecast, review or run, whole or for one `question`: as they are, `by` a factor or
  persona field, or beside real people's answers in the file `human`, such as Qualtrics's export. With `design` and no
  run, those alone. With `sample_size`, the people needed, optionally with its `sd`, a
  smallest `effect`, `power`, `alpha`, or the share `screened` out, who `failed` a check or were `asked` it. With `compare_with`
  (run ids), how its results differ from theirs.
field_study: >-
  Write a study's Qualtrics .qsf, preregistration, R script and mock answers, from a forecast's or a pilot's `run_id`, or
  else from a `design`. Default `n`: what the forecast needs, or 80% power for a smallest `effect` on `question`. Or
  give analyze_run's total as `n`.
export_run: >-
  Write a run's answers to files. `form`: wide (a row a subject, with persona fields, a codebook
  and Stata and SPSS files), answers (a row an answer), long (a row a conjoint profile), qualtrics (its own CSV, with codes) or qualtrics-labels.
make_personas: >-
  Make n personas that match a population's margins, as quotas. `margins` is a file's name, or CSV text such as
  "field,category,share\nAge,18-39,0.4\nAge,40+,0.6". Personas have only those fields, in those words. With `us_survey`
  they are fuller US adults instead, and the fields must be those of list_personas.
questions: >-
  A questionnaire, such as {"title": "Apology", "factors": {"who": {"chief": "The chief executive", "team": "The
  service team"}}, "vignette": "{who} apologises to you.", "memory": true, "questions": [{"id": "trust", "text": "How
  much do you trust the shop?", "scale": ["Not at all", "Somewhat", "A lot"]}, {"id": "again", "text": "Would you order
  again?", "options": ["Yes", "No"], "off_scale": ["Don't know"]}, {"id": "spend", "text": "How many dollars?",
  "number": {"min": 0, "max": 500}}]}. Only `questions` is required. Each subject gets one cell of the factors, and
  with `memory` sees its earlier answers. Also: "scales": {NAME: {"items", "reverse"}}, "checks": {ID: ANSWER} and
  "analysis": {"outcomes", "moderators", "covariates"}.
get_run: >-
  A run's progress and cost in dollars and, once it has ended, its scores, tables, report path and chart. `wait` waits
  up to that many seconds (at most {most_wait}) for it to end. With no run_id: the list of runs, and what is left of
  the spending cap. For the next page, repeat the call with `next_offset` as `offset`.
cancel_run: Stop a run. Its answers so far are kept, and start_run with the same arguments resumes it.

# What comes next for a run, and its warnings.
planned: Nothing was started or paid. The range runs from no thinking to all of max_tokens. Leave out dry_run to start.
running: The run goes on even if this chat closes. Call get_run with `wait`. If it is slow, let the user ask later.
stopping: The run stops once the calls that are already paid for are back.
finished: >-
  The results are here or in get_run, and all of them are in the report. analyze_run gives one question's, or more, and
  export_run writes the data. Give an audit's scores beside chance. Pass on the warnings.
app: The page of a result, for a client that shows MCP Apps.
page: The user sees these results as a page with their figures, so do not repeat its tables.
page_cut: Some figures and tables are too large for a chat. The run's report.html has them.
chart: A picture comes with this reply. If you see none, do not describe it. A run's report has it too.
resumable: The answers so far are kept. Once any cause under `reason` is mended, the same start_run call resumes.
unfinished: The run is unfinished. These results rest on {ended} of {trials} trials.
unusable: Only {usable} of {ended} answers were usable.
no_cap: This server has no spending cap, so it runs only the free local model.

# Prompts.
forecast_study: |
  I want to know what people will say in my study, and how many I need. {idea}

  1. Ask me who will answer, what each condition reads, and the exact questions. Or take the name of my questionnaire's
     file. Do not ask what I expect to find: knowing it would bias your forecast.
  2. Call check_design, then review_design and submit_reply, and have me mend what they find.
  3. Call get_forecast_prompt, answer its prompt yourself, and send your answer to score_forecast.
  4. Show me the plot. Give each effect with its interval and whether it can be called, then the sample size, and
     then every warning, and the date and digest to register.
  5. Offer to call field_study, which writes the Qualtrics file and the preregistration.
audit_model: |
  I want to know how far {model} can be trusted as a simulated research subject.

  1. Call list_protocols, and help me choose the experiments nearest to my research.
  2. Do not answer them yourself. {not_independent}
  3. {running}
  4. When the scores are in, explain each beside its chance score. Say which axis failed (location, dispersion or
     effect), and whether the verdict is provisional or partial. get_protocol has the human results and their limits.
audit_in_a_terminal: |-
  Give me this command for a terminal, with the model and the ids filled in:
     silab audit --model MODEL --protocols ID ID
     MODEL is anthropic/ID, openai/ID or local/ID. Without --model, a small free model runs on my machine.
audit_here: |-
  Call start_run with dry_run, and tell me the size and the price range. Once I agree, call it again without
     dry_run, and follow the run with get_run. Show me the chart and the report's path.
pilot_study: |
  I want to pilot my own study on simulated subjects. {idea}

  1. Ask me what I want to learn, from whom, and what varies between conditions.
  2. Draft the questionnaire, and have me approve its exact wording. {questions}
  3. Do not answer it yourself: answers from one chat are not independent subjects.
  4. {running}
  5. Report the cell means and effects with their intervals, and every warning. Say that the intervals cover only the
     simulation's noise, and that with no human result nothing shows that people would answer alike. Suggest an audit
     of the same model on the nearest protocols.
  6. Never work out a sample size from the model's own spread, which is far too small. `silab power FOLDER` gives one,
     as does analyze_run where you have it.
pilot_in_a_terminal: |-
  Give it to me as YAML to save as study.yaml, with this command for a terminal:
     silab pilot study.yaml --model MODEL --n N --dry-run
     That shows the price and what a subject sees. Without --dry-run, it runs.
pilot_here: |-
  Call start_run with `design` and dry_run, and show me what a subject sees, the size and the price range. Once I
     agree, call it again without dry_run, and follow the run with get_run.
some_model: a language model
interview_persona: |
  I want to interview a persona. {note}

  {rule}

  For each of my questions, call get_survey_skill, then get_persona_modules for {persona_id} with only the modules that
  bear on it, and then answer. Wait for my first question.
focus_group: |
  I want a focus group of personas. {topic}

  {members}

  1. First tell me this, and say it again at the end: one model plays all of these people in one context, so they are not
     independent, and they differ less than people do. Their talk can suggest wordings, objections and questions. It is no
     evidence of what people think, or of how many think it. {note}
  2. Call get_persona_modules for each, with only the modules that bear on the topic. Ask me for one if I gave none.
  3. Moderate. Put one open question at a time, and let each speak briefly under their id, from their own facts. Let them
     disagree, misunderstand or not care. Stop after each round for my next question.
  4. End with the themes, and with questions that a real study could ask. Give no counts or shares.
new_study: |
  Help me design a silab study. {question}

  1. Ask for my research question. Turn it into a hypothesis that could fail, with one thing varied and one metric.
  2. Choose scenarios with me: the forums neighborhood_forum and hobby_collective, or audit, or survey.
  3. Choose two or more conditions. Each is compared with the first, and sets some of these overrides:
     any scenario: model, temperature, effort
     forum: agents (default or thin), num_agents (up to 6), num_steps, feed_size, memory_size
     audit: protocols (see list_protocols), n, strategy, pack
     survey: strategies, n_personas, pack, questions (a file)
     Forums give distinctiveness, lexical_diversity and repetition; audits give score; surveys give exact_match.
  4. Write study.yaml in a new folder, with at least three seeds. An unknown key is refused, so keep to this form:
     schema_version: 1
     study:
       name: my_study
       question: Does a fuller persona give an agent its own voice?
       scenarios: [neighborhood_forum]
       run_defaults: {{seed_start: 1, seed_repeats: 3, overrides: {{num_steps: 10}}}}
     hypotheses:
       h1_persona:
         statement: Agents with a full persona write less alike.
         independent_variable: agents
         prediction: Distinctiveness is higher for rich.
         status: testing
         conditions:
           thin: {{overrides: {{agents: thin}}}}
           rich: {{overrides: {{agents: default}}}}
  5. Have me run `silab study plan FOLDER --model MODEL`, which is free and shows the price. Once I agree to it:
     silab study run FOLDER --model MODEL --max-cost DOLLARS
  6. Read SUMMARY.md with me: the difference, its interval, each scenario and every warning. I decide the `status`.
     Record it with a `finding`, then run `silab study organize FOLDER`.
check_my_data: |
  I have responses from simulated subjects, and want to know how close they come to people's.

  1. Find the protocol that they answer{protocol}, with list_protocols and get_protocol.
  2. Ask me for the data, and for how it was collected. Tell me where my wording or scale differs from the protocol's.
  3. Turn each answer into its scored value, by condition. Never invent, drop or clamp a value: ask me about any that
     does not fit.
  4. Call score_population, or score_suite for several protocols. For more than a few hundred values, have me run
     `silab score FILE` instead, so that none is copied wrongly.
  5. Report the score beside chance, the verdict, the weakest axis and every warning.
