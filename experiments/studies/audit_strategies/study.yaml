schema_version: 1

study:
  name: audit_strategies
  question: Does telling a subject more about itself bring its answers closer to people's?
  scenarios: [audit]
  run_defaults:
    seed_start: 1
    seed_repeats: 3
    overrides:
      protocols: [dictator_game, ultimatum_responder, risky_choice_framing, sunk_cost]
      n: 50

hypotheses:
  h1_persona_detail:
    statement: Personas give a simulated population some of the spread that people have.
    independent_variable: strategy
    prediction: Dispersion and the suite score are higher with a persona than with none.
    status: testing
    conditions:
      none:
        overrides: {strategy: none}
      demographics:
        overrides: {strategy: demographics}
      full_framework:
        overrides: {strategy: full_framework}
