"""The three-axis rule. Standard library only."""

from silab.scoring.assessment import assess
from silab.scoring.assessment import assess_suite as assess_suite
from silab.scoring.score import aggregate, score_protocol

__all__ = ["aggregate", "assess", "score_protocol"]
