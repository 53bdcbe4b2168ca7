"""A flow, as a .qsf or a YAML `flow` compiles to it. Its JSON is a stored format. Any text may hold piped text."""

import random
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import Any, Literal

from pydantic import model_validator

from silab.base.files import Record
from silab.designs.flows.pipes import items_in
from silab.languages.locales import ENGLISH
from silab.questions.logic import ALWAYS, Condition

FLOW_FILE = "flow.json"  # in a run's copy of its content
MOST_DEPTH = 20
MOST_SHOWINGS = 50_000  # of items, over all of a flow's places and loops
PAGE_BREAK = ""
SHUFFLED, FROM_POOL = "{~Randomized~}", "{~SubSet~}"
END_OF_BLOCK, END_OF_SURVEY = "ENDOFBLOCK", "ENDOFSURVEY"


class Order(Record):
    """How questions, rows, options or loops are arranged. `places` has keys that stay put, and gaps to fill."""

    places: tuple[str, ...] = ()
    shuffled: tuple[str, ...] = ()
    pool: tuple[str, ...] = ()  # only as many are shown as there are places for
    hidden: tuple[str, ...] = ()
    reversible: tuple[str, ...] = ()
    same_direction: bool = False  # as in the subject's other reversible scales
    even: bool = False  # over subjects, each of the pool is shown equally often

    @classmethod
    def at_random(cls, keys: Sequence[str], pick: int | None = None, *, even: bool = False) -> "Order":
        if pick is None or pick >= len(keys):
            return cls(places=(SHUFFLED,) * len(keys), shuffled=tuple(keys))
        return cls(places=(FROM_POOL,) * pick, pool=tuple(keys), even=even)

    def with_places_for(self, pick: int) -> "Order":
        """With as many places for the pool as are to be shown."""
        lacking = min(pick, len(self.pool)) - self.places.count(FROM_POOL)
        return self.model_copy(update={"places": self.places + (FROM_POOL,) * max(0, lacking)})

    def arranged(self, keys: Sequence[str], draw: random.Random, picked: Sequence[str], reverse: bool) -> list[str]:
        present = set(keys).difference(self.hidden)
        shuffled = [key for key in self.shuffled if key in present]
        draw.shuffle(shuffled)
        gaps = {SHUFFLED: iter(shuffled), FROM_POOL: iter(picked)}
        placed = [next(gaps[place], "") if place in gaps else place for place in self.places]
        unplaced = [key for key in keys if key not in self.pool]
        order = [key for key in dict.fromkeys([*placed, *gaps[SHUFFLED], *unplaced]) if key in present]
        backwards = (key for key in reversed(order) if key in self.reversible)
        return [next(backwards) if reverse and key in self.reversible else key for key in order]


class Option(Record):
    key: str
    text: str
    label: str  # in results: plain, and the same for every subject
    value: float  # in means
    code: str = ""  # in Qualtrics's export
    export_label: str = ""
    off_scale: bool = False
    alone: bool = False  # it cannot be chosen with others
    is_blank: bool = False  # it says "None of these", and Qualtrics exports it as no tick
    pinned: bool = False  # a balanced order leaves it last
    show_if: Condition = ALWAYS
    points: dict[str, float] = {}  # by scoring category


class Box(Record):
    """One answer: a whole simple question, a row of a matrix, or the text beside an option."""

    id: str
    column: str = ""  # Qualtrics's name for it, which another box may share
    import_id: str = ""
    row: str = ""
    part: str = ""  # the column of a side-by-side question, or of a matrix of text boxes
    text: str = ""
    kind: Literal["options", "scale", "several", "number", "text"]
    options: tuple[Option, ...] = ()
    min: str = ""
    max: str = ""
    whole: bool = False
    unchecked: bool = False  # a number in a plain text box, so people may have typed anything
    least: int = 0  # choices, or characters
    most: int | None = None
    content: str = ""  # a kind of text, such as ValidEmail
    optional: bool = False
    beside: str | None = None  # the key of the option or row that this text goes with
    default: tuple[str, ...] = ()  # options' keys, or a text
    points: dict[str, dict[str, float]] = {}  # by typed answer and scoring category
    show_if: Condition = ALWAYS


class Item(Record):
    """A question as the researcher sees it, or with no boxes a text."""

    id: str
    name: str
    text: str = ""
    boxes: tuple[Box, ...] = ()
    show_if: Condition = ALWAYS
    rows: Order | None = None
    options: Order | None = None
    balanced: bool = False  # silab orders its options
    balanced_as: str = ""  # what names that order's draws. With none, a subject's scales all turn one way.
    total: str = ""
    ranks: bool = False
    # Of a matrix. They hold within each row or within each column, and only the question's words say which.
    line_total: str = ""
    line_ranks: bool = False
    valid_if: Condition = ALWAYS
    script: str = ""

    def texts(self) -> Iterator[str]:
        yield self.text
        for box in self.boxes:
            yield from (box.text, box.min, box.max, *(option.text for option in box.options))

    def conditions(self) -> Iterator[Condition]:
        yield self.show_if
        for box in self.boxes:
            yield from (box.show_if, *(option.show_if for option in box.options))

    @cached_property
    def reads(self) -> frozenset[str]:
        """The other items that its logic or its text needs the answers of."""
        tested = (
            side for condition in self.conditions() for test in condition.tests() for side in (test.left, test.right)
        )
        return frozenset(name for text in (*self.texts(), *tested) for name in items_in(text)) - {self.id}


class Skip(Record):
    after: str
    when: Condition
    to: str  # an item, END_OF_BLOCK or END_OF_SURVEY


class Lap(Record):
    fields: dict[str, str] = {}
    show_if: Condition = ALWAYS


class Block(Record):
    id: str = ""
    name: str = ""
    items: tuple[str, ...]  # with PAGE_BREAK between pages
    order: Order | None = None
    per_page: int = 0
    skips: tuple[Skip, ...] = ()
    laps: dict[str, Lap] | None = None
    lap_order: Order | None = None


class Set(Record):
    fields: tuple[tuple[str, str], ...]


class End(Record):
    reason: str = ""
    screened: bool = False


class Group(Record):
    """Steps in a row, for those who meet its condition."""

    when: Condition = ALWAYS
    steps: tuple["Step", ...]


class Arm(Record):
    name: str
    export_name: str = ""  # in Qualtrics's columns of display order
    levels: dict[str, str] = {}  # by factor
    when: Condition = ALWAYS  # for whom it can be drawn
    steps: tuple["Step", ...] = ()


class Shuffle(Record):
    id: str
    arms: tuple[Arm, ...]
    pick: int
    even: bool = False
    repeated: "Repeated | None" = None  # its arms are conditions, which each subject meets in a counterbalanced order

    @property
    def factors(self) -> list[str]:
        return list(self.arms[0].levels) if self.arms else []


class Repeated(Record):
    """The factors that vary within subjects."""

    cells: tuple[dict[str, str], ...]  # by arm
    questions: dict[str, dict[int, str]]  # by the id that was written, its id in each arm that asks it

    @property
    def factors(self) -> dict[str, list[str]]:
        return {name: list(dict.fromkeys(cell[name] for cell in self.cells)) for name in self.cells[0]}


Rule = dict[str, tuple[str, ...]]  # by attribute, levels that no profile may have together


class Judgement(Record):
    """A question that chooses among a task's profiles, or rates one."""

    outcome: str
    question: str
    task: int
    profiles: tuple[int, ...]
    chosen: dict[str, int] = {}  # by option, the profile that it means, or 0 for none


class ProfileDraw(Record):
    """Sets the fields that hold a conjoint's profiles."""

    attributes: dict[str, tuple[str, ...]]
    forbid: tuple[Rule, ...] = ()
    tasks: int
    profiles: int
    shuffled: bool  # the attributes' order
    judgements: tuple[Judgement, ...]

    @staticmethod
    def field(*places: int) -> str:
        """An attribute's name by task and row, or its level by task, profile and row."""
        return "-".join(("F", *map(str, places)))

    @property
    def fields(self) -> list[str]:
        tables = [(), *((profile + 1,) for profile in range(self.profiles))]
        places = product(range(self.tasks), tables, range(len(self.attributes)))
        return [self.field(task + 1, *profile, row + 1) for task, profile, row in places]


Step = Block | Set | End | Group | Shuffle | ProfileDraw  # told apart by their keys


class DealtFactor(Record):
    shares: dict[str, int]  # by level, how many arms have it
    field: str = ""  # whose values are the levels
    crossed: bool = False  # everyone meets it, and results are split by it
    only: dict[str, tuple[str, ...]] = {}  # the levels of crossed factors that meet it


class Gap(Record):
    """Something that people would be shown, and silab cannot show."""

    cause: Literal["picture", "media", "field", "script", "question", "service", "part", "pipe", "score"]
    name: str
    place: str = ""
    detail: str = ""


class Flow(Record):
    format: Literal[2] = 2
    title: str = ""
    language: str = ENGLISH
    steps: tuple[Step, ...]
    items: dict[str, Item]
    html: bool = False  # its texts are markup, and may have scripts
    header: str = ""  # on the first page
    factors: dict[str, DealtFactor] = {}
    in_blocks: bool = False  # subjects are dealt a shuffled block of all cells at a time
    fields: tuple[str, ...] = ()  # those that the flow declares
    from_link: tuple[str, ...] = ()  # those that only the survey's link can set
    scores: dict[str, str] = {}  # by scoring category, its column
    redrawn: bool = False  # a conjoint's fields change after they are shown, so they do not say what was judged
    pooled: dict[str, str] = {}  # in an earlier release's run: by box, the one question that it and its copies are
    fixed_fields: dict[str, str] = {}
    fixed_levels: dict[str, str] = {}
    fixed_answers: dict[str, tuple[str, ...]] = {}  # by box, as a default is
    descriptions: dict[str, str] = {}  # by picture
    pictures: dict[str, str] = {}  # by picture, the mark that stands for it in a text
    wording: dict[str, str] = {}  # what silab adds to a page
    missing: tuple[Gap, ...] = ()
    allow_missing: bool = False
    notes: tuple[str, ...] = ()
    source: str = ""  # a hash of the file and flags that it was made from

    @model_validator(mode="before")
    @classmethod
    def _upgraded(cls, data: Any) -> Any:
        """Runs and banks of the second release store a key that boxes no longer have."""
        for item in data.get("items", {}).values() if isinstance(data, dict) else ():
            for box in item.get("boxes", ()) if isinstance(item, dict) else ():
                box.pop("released", None)
        return data

    # Only a .qsf has markup, so the one stored flag tells these three as well.
    @property
    def has_declared_factors(self) -> bool:
        """The researcher wrote them as factors. Otherwise they were read from randomizers, which have other uses."""
        return not self.html

    @property
    def has_side_questions(self) -> bool:
        """Pretests and facts about people may stand among its outcomes, and nothing marks them."""
        return self.html

    @property
    def is_fielded_as_brought(self) -> bool:
        """People take the researcher's own file. Otherwise silab writes one, which keeps levels in fields."""
        return self.html

    @cached_property
    def every_step(self) -> list[Step]:
        return list(within(self.steps))

    @cached_property
    def blocks(self) -> list[Block]:
        return [step for step in self.every_step if isinstance(step, Block)]

    @cached_property
    def shuffles(self) -> list[Shuffle]:
        return [step for step in self.every_step if isinstance(step, Shuffle)]

    @cached_property
    def repeats(self) -> list[tuple[Shuffle, Repeated]]:
        return [(step, step.repeated) for step in self.shuffles if step.repeated]

    @cached_property
    def draw(self) -> ProfileDraw | None:
        return next((step for step in self.every_step if isinstance(step, ProfileDraw)), None)

    @cached_property
    def settings(self) -> list[tuple[str, str]]:
        """Each field and value that some step sets."""
        return [pair for step in self.every_step if isinstance(step, Set) for pair in step.fields]

    @cached_property
    def showings(self) -> dict[tuple[str, str], Block]:
        """Each (lap, item) with its block. Outside loops the lap is blank."""
        return {
            (lap, name): block
            for block in self.blocks
            for lap in ([""] if block.laps is None else block.laps)
            for name in filter(None, block.items)
        }

    def conditions(self) -> Iterator[Condition]:
        yield from (step.when for step in self.every_step if isinstance(step, Group))
        for block in self.blocks:
            yield from (skip.when for skip in block.skips)
            yield from (lap.show_if for lap in (block.laps or {}).values())
        for item in self.items.values():
            yield from item.conditions()

    def question_id(self, lap: str, box: Box) -> str:
        return self.pooled.get(box.id) or in_lap(lap, box.id)

    def changed(self, **fields: object) -> "Flow":
        """A copy without what was cached."""
        return Flow.model_construct(**{**{name: getattr(self, name) for name in Flow.model_fields}, **fields})


def within(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        if isinstance(step, Group):
            yield from within(step.steps)
        elif isinstance(step, Shuffle):
            for arm in step.arms:
                yield from within(arm.steps)


def in_lap(lap: str, name: str) -> str:
    return f"{lap}_{name}" if lap and name else name
