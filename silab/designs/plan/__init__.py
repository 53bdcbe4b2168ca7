"""What a study is about: inferred from its flow, and amended by the researcher's keys."""

from silab.designs.plan.inference import plan_of
from silab.designs.plan.model import Experiment, Factor, Measure, Part, Plan, Request
from silab.designs.plan.versions import walked_in

__all__ = [
    "Experiment",
    "Factor",
    "Measure",
    "Part",
    "Plan",
    "Request",
    "plan_of",
    "walked_in",
]
