schema_version: 1

study:
  name: style_diversity
  question: Does a detailed persona give an agent a voice of its own?
  scenarios: [neighborhood_forum, hobby_collective]
  run_defaults:
    seed_start: 42
    seed_repeats: 3
    overrides:
      num_steps: 10

evaluations:
  - id: style
    preset: builtin.style_metrics
  - id: actions
    preset: builtin.action_metrics_detailed
  - id: probes
    preset: builtin.probe_metrics_detailed

hypotheses:
  h1_persona_richness:
    statement: Agents who are told their history and manner write less alike than agents who are told only a name.
    independent_variable: persona
    prediction: The difference in distinctiveness, rich minus thin, is above zero in each scenario.
    status: testing
    conditions:
      thin:
        overrides: {agents: thin}
      rich:
        overrides: {agents: default}
