# A bank of human studies, forecast and scored. The override `name` names the bank.
kind: bank
