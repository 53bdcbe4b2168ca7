# The audit as a study's scenario. Overrides are named as the flags of `silab audit`.
kind: audit
