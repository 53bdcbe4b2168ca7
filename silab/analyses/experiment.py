"""The analyses of answers to a researcher's own design, whether subjects gave them or people."""

from silab.analyses.base import Analyses
from silab.analyses.checks.analysis import Checks
from silab.analyses.conjoint.analysis import Conjoints
from silab.analyses.curves.analysis import Curves
from silab.analyses.labels.analysis import Labels
from silab.analyses.lists.analysis import ListExperiments
from silab.analyses.moderators.analysis import Moderators
from silab.analyses.outcomes.analysis import Outcomes
from silab.analyses.scales.analysis import Scales
from silab.analyses.toplines.analysis import Toplines
from silab.analyses.within.analysis import WithinSubjects

OF_ANSWERS: Analyses = (
    Toplines(),
    WithinSubjects(),
    Conjoints(),
    Curves(),
    Checks(),
    Scales(),
    ListExperiments(),
    Outcomes(),
    Moderators(),
    Labels(),
)
