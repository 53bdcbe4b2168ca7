# What a forecaster reads of a conjoint. The phrases that it shares with other studies are in prompt.yaml.

prompt: |
  Forecast the results of a conjoint study. The respondents are {population}.{date}{setting}

  {design}

  Each respondent does {tasks} such tasks. The profiles above are only an example: each one is drawn afresh, with one level of
  each of these attributes, at random.

  {attributes}

  How to forecast:
  - State each level's marginal mean: the mean outcome of all profiles that have it, whatever else they have and whichever
    profiles stand beside them.
  {outcomes}
  - Say what real respondents do, not what they ought to do. They attend to a few attributes, some skim, and where their
    tastes are opposed these cancel out.
  - Then state your doubt about each attribute: the root mean square by which you expect to miss what a very large sample
    would give, in points of 100. Some attributes are much harder to forecast than others, so judge each one.

  Reason first, in up to 150 words: which attributes a hurried reader weighs, what similar studies found in large samples, and
  what that implies here.

  Reply with JSON alone, in the form {{"reasoning": "...", "forecasts": [{{"id": "...", "numbers": [...]}}]}}, with one entry for each of these ids.
  Numbers follow the order in which the line lists the levels. Give one decimal where it helps.
  {lines}
all_versions: Forecast for the respondents of all versions together.
rules: "No profile has any of these combinations, so a level's marginal mean also reflects what it comes with:\n{rules}"
rule_and: " together with "
forced: >-
  - In question {name} a marginal mean is the percentage of those profiles that are chosen. One of {count} is always chosen, so
  the profiles average {mean}, and so must the levels of each attribute.
optional: >-
  - In question {name} a marginal mean is the percentage of those profiles that are chosen. At most one of {count} is, so the
  profiles average under {mean}. The levels of every attribute must have the same average.
rating: >-
  - In question {name} a marginal mean is the mean answer in points of 100, where "{low}" is 0 and "{high}" is 100. The levels of
  every attribute must have the same average.
means: "{count} marginal means, of {attribute}: {levels}"
within: ". Here leave out every profile that has {without}, so that these levels are compared like with like"
rule_or: ", or that has "
doubts: "2 numbers, your doubt about the difference between two levels of {attribute} and then about one level's marginal mean"
