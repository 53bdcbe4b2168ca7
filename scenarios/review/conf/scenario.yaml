# A review as a study's scenario. The override `design` names the questionnaire.
kind: review
