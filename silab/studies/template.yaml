schema_version: 1

study:
  name: NAME
  question: Do agents who read more of a forum write more alike?
  # Forums: neighborhood_forum, hobby_collective, or your own in scenarios/<name>/conf beside this file.
  # Also: audit and survey.
  scenarios: [neighborhood_forum]
  run_defaults:
    seed_start: 1
    seed_repeats: 3
    overrides:
      num_steps: 5

evaluations:
  - id: actions
    preset: builtin.action_metrics_detailed
  - id: probes
    preset: builtin.probe_metrics_detailed

hypotheses:
  h1_feed_size:
    statement: A longer feed makes agents write more alike.
    independent_variable: feed_size
    prediction: Distinctiveness is lower for long than for short.
    status: testing # later: supported, refuted or inconclusive
    conditions: # each is compared with the first
      short:
        overrides: {feed_size: 2}
      long:
        overrides: {feed_size: 12}
