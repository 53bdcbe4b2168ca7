"""Scoring a file: a run's export, or the user's own table of responses."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from silab.analyses.fidelity.results import Scores
from silab.analyses.fidelity.scores import SuiteTally, score_answers
from silab.base.errors import InputError
from silab.designs.protocols import SUFFIXES, protocol_index, select_protocols
from silab.evidence.response_file import ResponseFile
from silab.journal.answers import Answers
from silab.scoring.own_people import rescaled, with_human_results
from silab.scoring.protocol import Protocol

Range = tuple[float, float]


@dataclass(frozen=True)
class _RunResponses:
    """A run's rows, with as much of `ResponseFile` as scoring needs."""

    source: str
    tops: dict[str, float | None]
    answers: Answers


def score_run(name: str, answers: Answers, protocols: Mapping[str, Protocol], human: Path) -> Scores:
    """An audit's answers, from its journal, against the user's own people."""
    answered = dict.fromkeys(str(response.protocol_id) for response in answers)
    if not answered:
        raise InputError(f"{name}: no trial has ended yet, so there is nothing to score.")
    return _score(_RunResponses(name, answered, answers), protocols, human, None, [])


def score_file(
    path: Path, names: Sequence[str] = (), *, human: Path | None = None, scale: Range | None = None
) -> Scores:
    """Ids among `names` choose which protocols to score. Paths alone add to the bundled ones."""
    named = {protocol["protocol_id"]: protocol for protocol in select_protocols(names)} if names else {}
    only = any(Path(name).suffix.lower() not in SUFFIXES for name in names)
    known = named if only else protocol_index() | named
    responses = ResponseFile(path, known, only=only, default=_sole(named))
    left_out = list(responses.warnings([*known, *protocol_index()]))
    if not responses.tops:
        raise InputError(" ".join([f"{path}: it has no rows{' for ' + ', '.join(named) if only else ''}.", *left_out]))
    return _score(responses, known, human, scale, left_out)


def _score(
    responses: ResponseFile | _RunResponses,
    known: Mapping[str, Protocol],
    human: Path | None,
    scale: Range | None,
    left_out: list[str],
) -> Scores:
    protocols, ids = {name: known[name] for name in responses.tops}, [*known, *protocol_index()]
    if scale and all(protocol["response"]["type"] == "binary" for protocol in protocols.values()) and scale != (0, 1):
        raise InputError("--scale does not apply to a binary protocol. Code its answers as 0 and 1.")
    people = ResponseFile(human, protocols, only=True, default=_sole(protocols)).as_peoples() if human else None
    notes: dict[str, list[str]] = {name: [] for name in protocols}
    for name, protocol in protocols.items():
        usual, used = _own_range(protocol), _range(protocol, scale, [responses, *filter(None, [people])])
        if used != usual:
            protocols[name] = rescaled(protocol, *used)
            notes[name].append(
                f"Values were read on a scale of {used[0]:g} to {used[1]:g}, not {usual[0]:g} to {usual[1]:g}."
            )
    if people:
        with _naming(people):
            tallied = SuiteTally(people.answers, protocols)
        left_out += [f"In the human file: {warning}" for warning in (*people.warnings(ids), *tallied.warnings())]
        for name, protocol in protocols.items():
            tally = tallied.tallies.get(name)
            protocols[name] = with_human_results(protocol, tally.samples if tally else {}, Path(people.source).name)
            notes[name] += [f"In the human file: {warning}" for warning in (tally.warnings() if tally else ())]
    with _naming(responses):
        scores = score_answers(responses.answers, protocols)
    for score in scores["protocols"]:
        score["warnings"] += notes[score["protocol_id"]]
    scores["suite"]["warnings"] += left_out
    if human:
        scores["provenance"]["human"] = human.name
    return scores


@contextmanager
def _naming(file: ResponseFile | _RunResponses) -> Iterator[None]:
    """A fault of the whole file has no row to name it."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(file.source):
            raise
        raise InputError(f"{file.source}: {error}") from None


def _sole(protocols: dict[str, Protocol]) -> str | None:
    return next(iter(protocols)) if len(protocols) == 1 else None


def _own_range(protocol: Protocol) -> Range:
    return protocol["response"]["min"], protocol["response"]["max"]


def _range(protocol: Protocol, scale: Range | None, files: Sequence[ResponseFile | _RunResponses]) -> Range:
    """The one range that all the files are on: from `--scale`, their `scale_max` or the protocol."""
    name, (low, high) = protocol["protocol_id"], _own_range(protocol)
    binary = protocol["response"]["type"] == "binary"
    if scale and not binary:
        low, high = scale
    tops = {file.source: file.tops[name] or high for file in files if name in file.tops}
    if (scale or binary) and (others := [source for source, top in tops.items() if top != high]):
        raise InputError(
            f"{others[0]}: scale_max is {tops[others[0]]:g} for {name}, whose scale here ends at {high:g}."
        )
    if len(set(tops.values())) > 1:
        ends = " and ".join(f"{top:g} in {source}" for source, top in tops.items())
        raise InputError(
            f"The scale of {name} ends at {ends}. Put both on one scale, and give it with --scale MIN MAX."
        )
    return low, next(iter(tops.values()))
