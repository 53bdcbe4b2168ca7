"""A Qualtrics survey as a flow."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from silab.base.errors import InputError, unknown
from silab.base.files import validate
from silab.designs.flows.factors import RANDOM, unused, with_factors
from silab.designs.flows.model import (
    MOST_DEPTH,
    MOST_SHOWINGS,
    PAGE_BREAK,
    Arm,
    Block,
    End,
    Flow,
    Gap,
    Group,
    Item,
    Lap,
    Order,
    Set,
    Shuffle,
    Skip,
    Step,
    within,
)
from silab.designs.flows.pipes import answer_named, fields_in, piped
from silab.designs.flows.words import described, some
from silab.designs.questionnaires.qsf_choices import ChoiceRules, Listed, carried, order_of
from silab.designs.questionnaires.qsf_logic import LogicReader
from silab.designs.questionnaires.qsf_questions import LacksError, QuestionReader
from silab.designs.questionnaires.qsf_shapes import (
    Blocks,
    Qsf,
    QsfBlock,
    QsfQuestion,
    QsfStep,
    QsfSurveyOptions,
    Scoring,
)
from silab.designs.questionnaires.words import non_answers_in
from silab.languages.locales import ENGLISH, language_code, wider_codes
from silab.questions.logic import ALWAYS, NEVER, Condition

MOST_LAPS = 1000
MOST_RANDOM_LEVELS = 20  # a random number with no more values than this is a factor
MOST_ASKED_ON_LEAVING = 2  # a branch that asks more before it ends is another way through the survey


_REMARKS = {
    "unordered": "These choices show no order, so they get shares and no mean: {}. --ordered ID makes one a scale, and "
    "--off-scale LABEL takes a choice off it.",
    "piped": "These have piped text in their choices: {}. Subjects read the text. Results count such a choice as one "
    "whatever it read, and name it by its source, in braces, or by a short loop's words.",
    "off_scale": "Off the scale, and out of means: {}.",
    "numbers": "Means use positions, or the numbers in the labels. Qualtrics exports other codes for: {}.",
    "uneven": "These are recoded unevenly, and means use the recodes. Is that meant? {}.",
    "gap": "These scales skip a number, for people too. Is that meant? {}.",
    "snapping": "These sliders snap to their grid for people, and not for subjects: {}.",
    "renamed": "Some questions share a name. The later ones are {}.",
    "untranslated": "These have no translation, and are shown in the survey's own language: {}.",
}


def _keyed(part: object) -> object:
    """Qualtrics writes a mapping whose keys count from 0 as a list."""
    return {str(place): entry for place, entry in enumerate(part)} if isinstance(part, list) else part


def _translated(question: Mapping[str, Any], words: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(question)
    for key, written in words.items():
        own, value = _keyed(question.get(key)), _keyed(written)
        if isinstance(value, dict) and isinstance(own, dict):
            merged[key] = _translated(own, {name: part for name, part in value.items() if name in own})
        elif isinstance(value, str) and value.strip():
            merged[key] = value
    return merged


def _code(name: str) -> str:
    try:
        return language_code(name)
    except InputError:  # a language that an institution added under a name of its own
        return ENGLISH


class _Survey:
    def __init__(
        self, qsf: Qsf, source: object, language: str | None, ordered: Mapping[str, bool], off_scale: Iterable[str]
    ) -> None:
        self.source, self._ordered = source, ordered
        self._off_scale = {label.casefold() for label in off_scale}
        self.parts = {part.Element: part.Payload for part in qsf.SurveyElements}
        if not self.parts.get("BL") or not self.parts.get("FL"):
            raise InputError(f"{source}: it has no blocks or no survey flow. Export it from Qualtrics again.")
        blocks = validate(Blocks, {"Payload": self.parts["BL"]}, f"{source}, blocks").Payload
        self.blocks = {block.ID: block for block in blocks.values()}
        self.payloads = {part.PrimaryAttribute: part.Payload for part in qsf.SurveyElements if part.Element == "SQ"}
        self.options = validate(QsfSurveyOptions, self.parts.get("SO"), f"{source}, survey options")
        self.notes: list[str] = []
        self.translation, self.language = self._language(qsf.SurveyEntry.SurveyLanguage, language)
        self._words = non_answers_in(self.language)
        self.remarks: dict[str, list[str]] = {kind: [] for kind in _REMARKS}
        self.logic = LogicReader(source, self.notes)
        self.items: dict[str, Item] = {}
        self.fields: dict[str, bool] = {}  # whether the link may set it
        self.missing: list[Gap] = []
        self._made: dict[str, Block] = {}
        self._names: set[str] = set()
        self._randomizers: set[str] = set()
        self._drawn: set[str] = set()  # fields that a randomizer sets
        self._carrying: list[str] = []

    def _language(self, own: str, wanted: str | None) -> tuple[str | None, str]:
        """The translation to show, as the file names it, and the code of the language that subjects then read."""
        others = [name for name in self.options.AvailableLanguages if name != own and not name.isdecimal()]
        codes = {name: _code(name) for name in (own, *others)}
        if wanted is None:
            choose = f"Subjects read the survey in {own}. --language chooses a translation: {some(others)}."
            if others:
                self.notes.append(choose)
            return None, codes[own]
        code = language_code(wanted)
        found = [name for name in codes if name.upper() == wanted.upper()]
        found += [name for wider in wider_codes(code) for name in codes if codes[name] == wider]
        found += [name for name in codes if code in wider_codes(codes[name])]
        if not found and others:
            raise unknown("--language", wanted, codes)
        if not found:
            self.notes.append(f"The file is marked {own} and has no translation. Its own texts are taken to be {code}.")
            return None, code
        if found[0] != own:
            self.notes.append(f"Subjects read the {found[0]} translation.")
        return None if found[0] == own else found[0], max(code, codes[found[0]], key=len)

    def _reader(self, qid: str) -> QuestionReader:
        payload = self.payloads[qid]
        if self.translation and isinstance(payload, dict):
            languages = payload.get("Language")
            if isinstance(languages, dict) and isinstance(words := languages.get(self.translation), dict):
                payload = _translated(payload, words)
            elif payload.get("QuestionType") not in ("Timing", "Meta", "Captcha"):
                self.remarks["untranslated"].append(str(payload.get("DataExportTag") or qid))
        question = validate(QsfQuestion, payload, f"{self.source}, {qid}")
        said = self._ordered.get(question.DataExportTag.strip() or qid)
        reading = ChoiceRules(self._words, ordered=said, off_scale=self._off_scale)
        return QuestionReader(
            qid, question, self.logic, self._choices_of, lambda kind, it: self.remarks[kind].append(it), reading
        )

    def _choices_of(self, qid: str) -> Sequence[Listed]:
        if qid not in self.payloads or qid in self._carrying or len(self._carrying) > MOST_DEPTH:
            raise LacksError(f"choices carried forward from {qid}, which has none to give")
        self._carrying.append(qid)
        try:
            return self._reader(qid).choices()
        finally:
            self._carrying.pop()

    def _item(self, qid: str) -> None:
        reader = self._reader(qid)
        item, boxes = reader.read(), []
        if reader.has_lost_points(item):
            self.missing.append(Gap(cause="score", name=item.name))
        for box in item.boxes:
            if box.id.casefold() in self._names:
                box = box.model_copy(update={"id": unused(f"{box.id}_{qid}", self._names)})
                self.remarks["renamed"].append(box.id)
            self._names.add(box.id.casefold())
            boxes.append(box)
        self.items[qid] = item.model_copy(update={"boxes": tuple(boxes)})

    def steps(self, steps: Iterable[QsfStep], depth: int = 0) -> tuple[Step, ...]:
        if depth > MOST_DEPTH:
            raise InputError(f"{self.source}: its flow is nested deeper than the limit of {MOST_DEPTH} levels.")
        return tuple(made for step in steps for made in self._step(step, depth + 1))

    def _step(self, step: QsfStep, depth: int) -> Iterator[Step]:
        match step.Type:
            case "Block" | "Standard" | "Default" if step.ID in self.blocks:
                yield self._made.get(step.ID) or self._made.setdefault(step.ID, self._block(self.blocks[step.ID]))
            case "Group" | "Root":
                yield from self.steps(step.Flow.values(), depth)
            case "BlockRandomizer" | "Randomizer":
                yield self._randomizer(step, depth)
            case "EmbeddedData":
                yield from self._embedded(step)
            case "Branch":
                yield self._branch(step, depth)
            case "EndSurvey":
                flag = step.Options.ResponseFlag
                yield End(screened=flag in ("Screened", "QuotaMet"), reason=flag)
            case "WebService":
                yield from self._service(step)
            case "Authenticator" | "TableOfContents":
                self.notes.append(f"What stands in {step.FlowID} ({step.Type}) is shown to everyone, in order.")
                yield from self.steps(step.Flow.values(), depth)
            case _:
                self.missing.append(Gap(cause="part", name=step.ID or step.FlowID, detail=step.Type))

    def _branch(self, step: QsfStep, depth: int) -> Group:
        when = self.logic.condition(step.BranchLogic, f"the branch {step.FlowID}", NEVER)
        steps = self.steps(step.Flow.values(), depth)
        names = (name for step in within(steps) if isinstance(step, Block) for name in step.items if name)
        leaving = sum(bool(self.items[name].boxes) for name in names) <= MOST_ASKED_ON_LEAVING
        reason, tested = described(when, self.items), [{*fields_in(test.left)} for test in when.tests()]
        leaving &= not (tested and all(read & self._drawn for read in tested))  # a short condition screens no one

        def explained(end: End) -> End:
            return End(screened=end.screened or (leaving and end.reason != "Complete"), reason=reason)

        return Group(when=when, steps=tuple(explained(step) if isinstance(step, End) else step for step in steps))

    def _randomizer(self, step: QsfStep, depth: int) -> Shuffle:
        arms = []
        for place, element in enumerate(step.Flow.values(), start=1):
            block = self.blocks.get(element.ID)
            name = (block or element).Description.strip() if block or element.Type == "Group" else ""
            export_name = re.sub(r"\s", "", block.Description) if block else element.FlowID
            steps = self.steps([element], depth)
            when = steps[0].when if element.Type == "Branch" and isinstance(steps[0], Group) else ALWAYS
            if True in when.outcomes(lambda _: None):  # a branch "If False" switches its arm off
                name = name or element.FlowID or str(place)
                arms.append(Arm(name=name, export_name=export_name, when=when, steps=steps))
        sets = (step for arm in arms for step in within(arm.steps) if isinstance(step, Set))
        self._drawn.update(name for step in sets for name, _ in step.fields)
        pick = len(arms) if step.SubSet is None else max(0, min(step.SubSet, len(arms)))
        return Shuffle(id=self._id(step), arms=tuple(arms), pick=pick, even=step.EvenPresentation)

    def _id(self, step: QsfStep) -> str:
        self._randomizers.add((name := unused(step.FlowID or "FL", self._randomizers)).casefold())
        return name

    def _embedded(self, step: QsfStep) -> Iterator[Step]:
        pairs = []
        for entry in step.EmbeddedData.values():
            if name := entry.Field.strip():
                self.fields.setdefault(name, entry.Value is None and entry.Type != "Custom")
                if entry.Value is not None or entry.Type == "Custom":
                    pairs.append((name, str(entry.Value or "")))
        return self._set(step, pairs)

    def _set(self, step: QsfStep, pairs: Sequence[tuple[str, str]]) -> Iterator[Step]:
        """A field that is given one of a few random numbers assigns a condition, as a randomizer does."""
        for name, value in pairs:
            low, high = map(int, found.groups()) if (found := RANDOM.fullmatch(value.strip())) else (0, 0)
            if 0 < high - low < MOST_RANDOM_LEVELS:
                arms = (Arm(name=str(n), steps=(Set(fields=((name, str(n)),)),)) for n in range(low, high + 1))
                self._drawn.add(name)
                yield Shuffle(id=self._id(step), arms=tuple(arms), pick=1)
            else:
                yield Set(fields=((name, value),))

    def _service(self, step: QsfStep) -> Iterator[Step]:
        given = {parameter.key: parameter.value for parameter in step.RequestParams.values()}
        given = dict(re.findall(r"[?&](min|max)=([^&]*)", step.URL)) | given
        mapped = [entry for entry in step.ResponseMap.values() if entry.value.strip()]
        self.fields |= {entry.value.strip(): False for entry in mapped}
        draw = piped(f"rand://int/{given.get('min', '').strip()}:{given.get('max', '').strip()}")
        if "random" in step.URL.lower() and RANDOM.fullmatch(draw) and all(entry.key == "random" for entry in mapped):
            yield from self._set(step, [(entry.value.strip(), draw) for entry in mapped])
        else:
            host = re.sub(r"^\w+://([^/?@]*@)?|[/?].*", "", step.URL)
            self.missing += [
                Gap(cause="service", name=entry.value.strip(), place=step.FlowID, detail=host) for entry in mapped
            ]

    def _block(self, block: QsfBlock) -> Block:
        elements = [] if block.Type == "Trash" else list(block.BlockElements.values())
        for qid in filter(None, (element.QuestionID for element in elements)):
            if qid not in self.payloads:
                self.missing.append(Gap(cause="part", name=qid, place=block.Description, detail="a question"))
            elif qid not in self.items:
                self._item(qid)
        if len(self.items) > MOST_SHOWINGS:
            raise InputError(f"{self.source}: its flow shows more than the limit of {MOST_SHOWINGS:,} questions.")
        names = tuple(
            element.QuestionID
            for element in elements
            if element.QuestionID == PAGE_BREAK or element.QuestionID in self.items
        )
        skips = (
            Skip(after=element.QuestionID, when=self.logic.test(skip, element.QuestionID), to=skip.SkipToDestination)
            for element in elements
            for skip in element.SkipLogic.values()
        )
        order, laps, loops = (
            _question_order(block, list(filter(None, names))),
            self._laps(block),
            block.Options.LoopingOptions,
        )
        pick = (loops.TotalRandSubset or None) if loops.Randomization.lower() == "subset" else None
        return Block(
            id=block.ID,
            name=block.Description,
            items=names,
            order=order,
            per_page=max(0, block.Options.Randomization.Advanced.QuestionsPerPage) if order else 0,
            skips=tuple(skips),
            laps=laps,
            lap_order=Order.at_random(list(laps), pick) if laps and loops.Randomization != "None" else None,
        )

    def _laps(self, block: QsfBlock) -> dict[str, Lap] | None:
        loops = block.Options.LoopingOptions
        rows = {key: {name: text or "" for name, text in row.items()} for key, row in loops.Static.items()}
        if block.Options.Looping != "Question":
            looped = block.Options.Looping == "Static" and rows
            return {key: Lap(fields=row) for key, row in rows.items()} if looped else None
        if (found := answer_named(loops.Locator)) and "MergeOnNumericResponse" in found[3]:
            most = int(limit[1]) if (limit := re.search(r"v=(\d{1,9})", loops.Locator)) else len(rows)
            number = piped(f"q://{found[1]}/ChoiceTextEntryValue")
            return {
                key: Lap(
                    fields={**rows.get(key, {}), "1": key},
                    show_if=Condition(operator="GreaterThanOrEqual", left=number, right=key),
                )
                for key in map(str, range(1, min(most, MOST_LAPS) + 1))
            }
        try:
            choices = carried(loops.Locator, self._choices_of)
        except LacksError:
            choices = None
        if choices is None:
            self.missing.append(Gap(cause="part", name=block.Description, detail=f"a loop over {loops.Locator}"))
        return {
            choice.key: Lap(fields={**rows.get(choice.key, {}), "1": choice.text}, show_if=choice.show_if)
            for choice in choices or ()
        }


def _question_order(block: QsfBlock, names: list[str]) -> Order | None:
    how, shuffle = block.Options.RandomizeQuestions, block.Options.Randomization
    sort = {"RandomWithXPerPage": "All", "RandomWithOnlyX": "SubSet", "true": "All"}.get(how, how)
    return order_of(shuffle.model_copy(update={"Type": sort}), names)


def from_qsf(
    data: object,
    source: object,
    language: str | None = None,
    *,
    balanced: bool = False,
    ordered: Sequence[str] = (),
    unordered: Sequence[str] = (),
    off_scale: Sequence[str] = (),
    unnamed: str = "",
) -> Flow:
    """`ordered` and `unordered` name the questions whose choices the researcher says are a scale, and are none.

    `off_scale` has the labels of choices that are no answer, in whichever question they stand.
    """
    qsf = validate(Qsf, data, source)
    if both := [name for name in ordered if name in unordered]:
        raise InputError(f"{some(both)} cannot be both --ordered and --unordered. Leave one out.")
    said = dict.fromkeys(ordered, True) | dict.fromkeys(unordered, False)
    survey = _Survey(qsf, source, language, said, off_scale)
    steps = survey.steps(validate(QsfStep, survey.parts["FL"], f"{source}, survey flow").Flow.values())
    if not any(item.boxes for item in survey.items.values()):
        raise InputError(f"{source}: its flow asks no question that silab can ask.")
    single = [
        item.name for item in survey.items.values() if any(box.kind in ("options", "scale") for box in item.boxes)
    ]
    for name in (name for name in said if name not in single):
        raise unknown("question with one choice to make", name, single)
    labels = {option.label: None for item in survey.items.values() for box in item.boxes for option in box.options}
    for label in off_scale:
        if label.casefold() not in map(str.casefold, labels):
            raise unknown("choice in --off-scale", label, labels)
    scoring = validate(Scoring, survey.parts.get("SCO"), f"{source}, scoring").ScoringCategories.values()
    notes = survey.notes + [_REMARKS[kind].format(some(names)) for kind, names in survey.remarks.items() if names]
    if "QO" in survey.parts:
        notes.append("No quota is ever full.")
    items = survey.items
    if balanced:
        items = {qid: item.model_copy(update={"balanced": item.options is None}) for qid, item in items.items()}
        notes.append("Options that the file does not shuffle are in a balanced order, which people will not get.")
    around = filter(str.strip, (survey.options.Header, survey.options.Footer))
    header = "".join(f"<div>{html}</div>" for html in around)
    flow = Flow(
        title=qsf.SurveyEntry.SurveyName,
        language=survey.language,
        steps=steps,
        items=items,
        html=True,
        header=header,
        fields=tuple(survey.fields),
        from_link=tuple(name for name, from_link in survey.fields.items() if from_link),
        scores={category.ID: f"SC{place}" for place, category in enumerate(scoring)},
        missing=tuple(survey.missing),
        notes=tuple(dict.fromkeys(notes)),
    )
    return with_factors(flow, unnamed)
