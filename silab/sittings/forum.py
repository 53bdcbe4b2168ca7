"""A forum as one sitting: in each step all agents act at once, on the state that the last step left."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from silab.base.seeds import seeded
from silab.designs.scenarios import ACTION_ID, Agent, ForumSetup
from silab.journal.answers import Response
from silab.journal.records import Labels
from silab.prompts.rules import fill
from silab.questions.forms import Choice, Fields, Text
from silab.questions.question import Question
from silab.sittings.base import Asking
from silab.sittings.board import NEEDS, Act, Board
from silab.sittings.briefing import Briefing

MOST_NEWS = 3
MOST_SHOWN_CHARACTERS = 600  # of what an agent wrote, so that a feed stays bounded
USUAL_POST = "word " * 45

_ACTIONS = Question(id=ACTION_ID, text=ACTION_ID, options=dict.fromkeys(NEEDS, 0))


class Gathering:
    """Round r holds the probes that follow step r, and the actions of step r + 1."""

    def __init__(self, stage: ForumSetup, wording: Mapping[str, str], strategy: str, seed: int) -> None:
        self._stage, self._wording, self._strategy, self._seed = stage, wording, strategy, seed
        self._board = Board(stage.world.opening_posts, stage.memory_size)
        self._after = -1
        self._briefings = {
            agent.name: Briefing(self._say("system", **agent.model_dump(), setting=stage.world.setting))
            for agent in stage.agents
        }

    @property
    def done(self) -> bool:
        return self._after == self._stage.steps

    def next(self, heard: Sequence[Response]) -> list[Asking]:
        self._board.apply(heard)
        self._after += 1
        return list(self._round(self._after))

    def at_its_fullest(self) -> Asking:
        """An action with feed and memory full, as they are for most of a run."""
        stage, post = self._stage, Response(question_id=ACTION_ID, status="ok", labels={"step": 0})
        authors = [stage.agents[0].name] * stage.memory_size + ["Someone"] * stage.feed_size
        self._board.apply(
            post._replace(subject_id=author, answer={"action": "post", "text": USUAL_POST}) for author in authors
        )
        return self._action(stage.steps, 0, stage.agents[0], self._news(stage.steps))

    def _round(self, after: int) -> Iterator[Asking]:
        probes, news, next_news = self._stage.probes_after(after), self._news(after), self._news(after + 1)
        for position, agent in enumerate(self._stage.agents):
            for probe in probes:
                view, _ = self._view(after, agent, news)
                text = f"{view}\n\n{self._say('probe', question=probe.text)}"
                # An agent keeps its order, so that a change of answer is no effect of the order.
                form = probe.answer(probe.balanced_order(position, self._seed))
                yield Asking(self._labels(agent, probe.id, after), self._briefings[agent.name], text, form)
            if after < self._stage.steps:
                yield self._action(after, position, agent, next_news)

    def _action(self, after: int, position: int, agent: Agent, news: list[str]) -> Asking:
        view, feed = self._view(after, agent, news)
        order = _ACTIONS.balanced_order(after * len(self._stage.agents) + position, self._seed)
        listed = "\n".join(f"- {self._say(f'can_{action}')}" for action in order)
        targets = tuple(str(post.id) for post in feed)
        form = Fields(
            fields={"action": Choice(options=tuple(order)), "target": Choice(options=targets), "text": Text()},
            needs=NEEDS,
        )
        labels = {**self._labels(agent, ACTION_ID, after + 1), "action_order": " ".join(order)}
        text = f"{view}\n\n{self._say('act', name=agent.name, actions=listed)}"
        return Asking(labels, self._briefings[agent.name], text, form)

    def _labels(self, agent: Agent, question_id: str, step: int) -> Labels:
        who = {"subject_id": agent.name, "persona_id": agent.name, "strategy": self._strategy}
        return {**who, "question_id": question_id, "step": step, "action_order": None}

    def _news(self, step: int) -> list[str]:
        """All of the step's own events, and the latest earlier ones."""
        past = sorted((event for event in self._stage.world.events if event.step <= step), key=lambda event: event.step)
        shown = max(MOST_NEWS, sum(event.step == step for event in past))
        return [f"- {event.text}" for event in past[-shown:]]

    def _view(self, after: int, agent: Agent, news: list[str]) -> tuple[str, list[Act]]:
        feed = self._board.feed(agent.name, self._stage.feed_size, seeded(self._seed, "feed", after, agent.name))
        parts = {
            "news": news,
            "memory": [f"- {self._line('did', act)}" for act in self._board.memory[agent.name]],
            "feed": [self._feed_line(post, len(self._board.likers.get(post.id, ()))) for post in feed],
        }
        return "\n\n".join(self._say(name, lines="\n".join(lines)) for name, lines in parts.items() if lines), feed

    def _feed_line(self, post: Act, likes: int) -> str:
        line = self._line("feed", post)
        return self._say("likes", line=line, count=likes) if likes else line

    def _line(self, where: str, act: Act) -> str:
        # On one line, so that no post can pass for several.
        text = " ".join((act.text or "").split())
        if act.step and len(text) > MOST_SHOWN_CHARACTERS:
            text = f"{text[:MOST_SHOWN_CHARACTERS]}..."
        return self._say(f"{where}_{act.action}", **vars(replace(act, text=text)))

    def _say(self, phrase: str, /, **values: object) -> str:
        return fill(self._wording[phrase], **values)
