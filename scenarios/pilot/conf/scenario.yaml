# Your own questionnaire as a study's scenario. The override `design` names it, and the others are named as the flags
# of `silab pilot`.
kind: pilot
