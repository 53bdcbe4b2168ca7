# The survey of held-out items as a study's scenario. Overrides are named as the flags of `silab survey`.
kind: survey
