# A draft as a study's scenario. The override `file` names the document.
kind: draft
