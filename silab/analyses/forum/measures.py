"""What happened on a forum, measured. Each measure has the sections of an `eval.json`."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TypedDict, cast

from silab.designs.scenarios import ACTION_ID, ForumSetup, Probe, ProbeType
from silab.journal.answers import Answers, Response
from silab.questions.forms import Given
from silab.sittings.board import NEEDS, UNUSABLE, Act, Board
from silab.stats.style import Text, distinctiveness, lexical_diversity, mean_or_none, phrases_of, words_of

FORMAT = 1
WRITING = ("post", "reply")

Numbers = dict[str, float | None]


class Measures(TypedDict):
    agents: dict[str, Numbers]
    aggregated: Numbers
    summary: dict[str, int]


class Activity(Measures):
    steps: list[dict[str, int]]


class Wave(TypedDict):
    """One asking of a probe."""

    probe: str
    type: ProbeType
    step: int
    asked: int
    usable: int
    means: Numbers
    answers: dict[str, Given | None]  # by agent


class Probes(Measures):
    waves: list[Wave]


class ForumFigures(TypedDict):
    format: int
    activity: Activity
    style: Measures
    probes: Probes


@dataclass
class History:
    agents: list[str]
    probes: Sequence[Probe]
    opening: list[Act]
    acts: list[Act] = field(default_factory=list)
    answers: list[Response] = field(default_factory=list)  # to probes


def history_of(stage: ForumSetup, answers: Answers) -> History:
    """Of the steps that are complete."""
    board = Board(stage.world.opening_posts, stage.memory_size)
    history = History([agent.name for agent in stage.agents], stage.world.probes, list(board.posts))
    for after, in_round in groupby(answers, lambda response: step_of(response) - (response.question_id == ACTION_ID)):
        responses = [response for response in in_round if response.status != "error"]
        if len(responses) < stage.trials_after(after):
            break
        history.acts += board.apply(responses)
        history.answers += [response for response in responses if response.question_id != ACTION_ID]
    return history


def _counts(acts: Sequence[Act]) -> dict[str, int]:
    counts = Counter(act.action for act in acts)
    return {action: counts[action] for action in (*NEEDS, UNUSABLE)}


def _shares(acts: Sequence[Act]) -> Numbers:
    counts = _counts(acts)
    usable = len(acts) - counts[UNUSABLE]
    return {f"{action}_share": counts[action] / usable if usable else None for action in NEEDS}


def activity(history: History) -> Activity:
    own: dict[str, list[Act]] = {agent: [] for agent in history.agents}
    for act in history.acts:
        own[act.author].append(act)
    # Liking a post again adds no like.
    events = {(act.action, act.target_author, act.id or (act.author, act.target)) for act in history.acts}
    received = Counter((action, author) for action, author, _ in events)
    names = {"reply": "replies_received", "like": "likes_received", "repost": "reposts_received"}
    agents = {
        agent: {**_shares(acts), **{name: received[action, agent] for action, name in names.items()}}
        for agent, acts in own.items()
    }
    steps = [{"step": step, **_counts(list(acts))} for step, acts in groupby(history.acts, lambda act: act.step)]
    counts = {f"actions_{action}": count for action, count in _counts(history.acts).items()}
    summary = {"actions": len(history.acts), **counts}
    return {"aggregated": _shares(history.acts), "summary": summary, "agents": agents, "steps": steps}


def style(history: History) -> Measures:
    texts: dict[str, list[Text]] = {agent: [] for agent in history.agents}
    repeated: defaultdict[str, list[float]] = defaultdict(list)
    seen = {phrase for post in history.opening for phrase in phrases_of(words_of(post.text or ""))}
    for _, acts in groupby((act for act in history.acts if act.action in WRITING), lambda act: act.step):
        new = set()
        for act in acts:
            texts[act.author].append(words := words_of(act.text or ""))
            if phrases := phrases_of(words):
                repeated[act.author].append(len(phrases & seen) / len(phrases))
                new |= phrases
        seen |= new
    overall, each = distinctiveness(texts)
    agents = {
        agent: {
            "distinctiveness": each.get(agent),
            "lexical_diversity": lexical_diversity([word for text in written for word in text]),
            "repetition": mean_or_none(repeated[agent]),
            "words_per_post": mean_or_none(map(len, written)),
        }
        for agent, written in texts.items()
    }
    aggregated = {**_means(agents), "distinctiveness": overall}
    return {"agents": agents, "aggregated": aggregated, "summary": {"texts": sum(map(len, texts.values()))}}


def _means(agents: Mapping[str, Numbers]) -> Numbers:
    names = dict.fromkeys(name for metrics in agents.values() for name in metrics)
    return {name: mean_or_none(metrics.get(name) for metrics in agents.values()) for name in names}


def _read(probe: Probe, response: Response | None) -> Numbers:
    """An answer as numbers, all None if it is unusable. Unordered options have shares, and no mean."""
    if probe.type == "freetext":
        return {f"{probe.id}_words": len(words_of(str(response.answer))) if response else None}
    if probe.number or probe.scale:
        return {probe.id: response.value if response else None}
    labels = (*probe.choices, *probe.off_scale)
    return {f"{probe.id}={label}": float(response.answer == label) if response else None for label in labels}


def probes(history: History, only: ProbeType | None = None) -> Probes:
    """Each probe's last asking, and the change from its first among agents who answered both."""
    agents: dict[str, Numbers] = {agent: {} for agent in history.agents}
    waves: list[Wave] = []
    for probe in (probe for probe in history.probes if only in (None, probe.type)):
        readings = []
        for step, responses in groupby(
            (response for response in history.answers if response.question_id == probe.id), step_of
        ):
            usable = {response.subject_id: response for response in responses if response.status == "ok"}
            readings.append({agent: _read(probe, usable.get(agent)) for agent in agents})
            given = {agent: response.answer for agent, response in usable.items()}
            means = _means(readings[-1])
            waves.append(
                Wave(
                    probe=probe.id,
                    type=probe.type,
                    step=step,
                    asked=len(agents),
                    usable=len(usable),
                    means=means,
                    answers=given,
                )
            )
        for agent, last in readings[-1].items() if readings else ():
            for name, value in last.items():
                agents[agent][f"probe_{name}"] = value
                if len(readings) > 1:
                    first = readings[0][agent][name]
                    agents[agent][f"change_{name}"] = None if value is None or first is None else value - first
    prefix = f"probes_{only}" if only else "probes"
    summary = {f"{prefix}_asked": len(waves) * len(agents), f"{prefix}_usable": sum(wave["usable"] for wave in waves)}
    return {"agents": agents, "aggregated": _means(agents), "summary": summary, "waves": waves}


def step_of(response: Response) -> int:
    return cast(int, response.labels["step"])
