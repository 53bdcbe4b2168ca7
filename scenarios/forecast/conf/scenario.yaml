# A forecast as a study's scenario. The override `design` names the questionnaire, and the others are named as the flags
# of `silab forecast`.
kind: forecast
