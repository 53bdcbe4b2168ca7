"""A review: a model looks for flaws in a design's questions and versions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from silab.analyses.base import Analyses
from silab.base.marks import A_DESIGN
from silab.designs.questionnaires import DesignFlags, read_design, stored_design
from silab.journal.records import Content, RunSpec
from silab.prompts.rules import own_phrases
from silab.recipes.base import Recipe
from silab.recipes.job import Job, Settings
from silab.recipes.options import Options, report_job
from silab.sittings.base import Asking
from silab.sittings.forecaster import Once
from silab.sittings.reviewer import reviews

REVIEW = "review"


@dataclass(frozen=True, kw_only=True)
class ReviewOptions(Options, DesignFlags):
    """Have a model find the flaws of your questions and your design, with rewrites."""

    design: Annotated[str | Path | Mapping[str, object], Parameter(parse=False), A_DESIGN] = ""

    def job(self, settings: Settings) -> Job:
        # A reviewer needs neither every picture nor the value of each option.
        loaded = replace(read_design(self.design, replace(self, allow_missing=True)), unsettled=())
        return report_job(REVIEW, settings, loaded.design().language, loaded.content())


class Review(Recipe):
    @staticmethod
    def analyses() -> Analyses:
        from silab.analyses.review import analysis

        return [analysis.ReviewAnalysis()]

    def __init__(self, spec: RunSpec, content: Content) -> None:
        super().__init__(spec, content)
        self.designs = [stored_design(content)]

    @cached_property
    def _askings(self) -> list[Asking]:
        return list(reviews(self.designs[0], own_phrases(self.content[REVIEW])))

    @property
    def size(self) -> int:
        return len(self._askings)

    def sittings(self) -> Iterator[Once]:
        yield Once(self._askings)
