"""How far a model's labels agree with the user's, and how subjects' labels compare with people's."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from silab.analyses.base import Case
from silab.analyses.labels.results import CodeAgreement, CodeShare, Labelled, PeopleLabels
from silab.analyses.toplines.figures import topline
from silab.analyses.toplines.results import Topline
from silab.analyses.toplines.tally import QuestionTally
from silab.designs.codebook import NO_CODE
from silab.evidence.observations import Observations
from silab.journal.answers import MODEL_LABELLED
from silab.journal.codings import NOT_CODED, Coded
from silab.stats.agreement import kappa


def labelled(case: Case, coding: Coded) -> Labelled:
    usable = [codes or (NO_CODE,) for codes in coding.labels.values() if codes is not None]
    counts = Counter(code for codes in usable for code in codes)
    found: Labelled = {
        "id": coding.id,
        "question": coding.question,
        "source": MODEL_LABELLED,
        "model": coding.coder.sampling.model,
        "drafted": coding.drafted,
        "exclusive": coding.codebook.exclusive,
        "codes": dict(coding.codebook.codes),
        "texts": len(coding.labels),
        "counts": {code: counts[code] for code in (*coding.codebook.codes, NO_CODE)},
        "unusable": len(coding.labels) - len(usable),
        "uncoded": sum(response.reason == NOT_CODED for response in coding.among(case.answers)),
        "agreement": list(_agreement(coding)),
    }
    if coding.people:
        found["human"] = _people(case, coding)
    return found


def _agreement(coding: Coded) -> Iterator[CodeAgreement]:
    codes = list(coding.codebook.codes)
    pairs = [(own, its) for id_, own in coding.by_user.items() if (its := coding.labels.get(id_)) is not None]
    if pairs and coding.codebook.exclusive and len(codes) > 1:
        number_of: dict[tuple[str, ...], int] = {(code,): number for number, code in enumerate(codes)} | {
            (): len(codes)
        }
        chosen = [(number_of[users], number_of[models]) for users, models in pairs]
        yield {"code": None, "by_user": None, "by_model": None, **kappa(np.array(chosen))}
    for code in codes if pairs else ():
        given = np.array([[code in labels for labels in pair] for pair in pairs], dtype=np.int64)
        by_user, by_model = given.sum(axis=0).tolist()
        yield {"code": code, "by_user": by_user, "by_model": by_model, **kappa(given)}


def _people(case: Case, coding: Coded) -> PeopleLabels:
    people = case.samples[0].labelled[coding.id]
    question = next(ask.question for ask in case.designs[0].asks if ask.question.id == coding.id)

    def topline_in(sample: Observations) -> Topline:
        tally = QuestionTally(sample, question)
        return topline(tally, tally.answered.asked)

    theirs = topline_in(people)
    shares: list[CodeShare] = [
        {"code": code, "strategy": samples.strategy, "simulated": share, "people": theirs["shares"][code]}
        for samples in case.samples
        for code, share in topline_in(samples.own)["shares"].items()
    ]
    return {"file": coding.people_file or "", "n": theirs["n"], "unusable": len(people) - theirs["n"], "shares": shares}
