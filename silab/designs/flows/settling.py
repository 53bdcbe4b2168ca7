"""A flow with the researcher's flags applied, and with all that is still missing found."""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from silab.base.errors import InputError, unknown
from silab.base.files import MEGABYTE, read_bytes, read_text
from silab.base.seeds import digest
from silab.designs.flows.conjoints import holds_a_level
from silab.designs.flows.factors import dealt, with_crossing
from silab.designs.flows.html_text import MARK, SCRIPT, text_of
from silab.designs.flows.memory import BUILT_IN, OF_THE_RESPONSE, Entered
from silab.designs.flows.model import MOST_SHOWINGS, Block, Box, Flow, Gap
from silab.designs.flows.pipes import PIPE, field_named
from silab.designs.flows.reach import Explorer, fields_read, scripted_fields
from silab.designs.flows.rehearsing.stand_in import rehearsed
from silab.designs.flows.scripts import calls_on, makes_content, sets_fields
from silab.designs.flows.showing import gap_of, script_of
from silab.designs.flows.walker import Subject, Walker
from silab.languages.folders import load_language
from silab.prompts.rules import fill
from silab.questions.logic import as_number

WORDING_FILE = "rules/pages/pages.yaml"
MOST_REHEARSALS = 24
MOST_IDLE_REHEARSALS = 3  # in a row that meet nothing new
MOST_PAGES_REHEARSED = 400  # after which no further rehearsal begins
MOST_PICTURE_BYTES = 3 * MEGABYTE + 700_000  # 5 MB once it is encoded, which is Anthropic's limit
LEAST_WORDS_DESCRIBING = 5
MOST_VALUES_TRIED = 2000

_SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp"}
_PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_JUNK_ALT = re.compile(r"generated|image result|screen ?shot|stock|\.(?:png|jpe?g|gif)| [|\-\u2013] |http", re.I)
_TAG_WITH_PIPE = re.compile(r"<(?:img|video|audio|iframe|source)\b[^>]*\$\{[^>]*>", re.IGNORECASE)


@dataclass(frozen=True)
class Settled:
    flow: Flow
    pictures: dict[str, str]  # by mark, each as a data address
    supplied: str  # a hash of what the user's folder gave


def settled(flow: Flow, answers: Sequence[str], media: Path | None, *, sees: bool, allow_missing: bool) -> Settled:
    showings = sum(len(block.items) * len(block.laps or " ") for block in flow.blocks)
    if showings > MOST_SHOWINGS:
        raise InputError(f"The flow, with its loops, shows more than the limit of {MOST_SHOWINGS:,} questions.")
    wording = load_language(flow.language).phrases(WORDING_FILE)
    unset = {*flow.from_link} - {name for name, _ in flow.settings} - scripted_fields(flow) - {*BUILT_IN}
    flow = flow.changed(wording=dict(wording), from_link=tuple(sorted(unset)), allow_missing=allow_missing)
    flow = with_crossing(with_answers(_without_idle_scripts(flow), answers))
    met, faults, redrawn = _rehearsed(flow)
    flow = flow.changed(redrawn=redrawn) if flow.html else flow
    known = [gap for gap in flow.missing if gap.name not in flow.fixed_fields]
    gaps = list({(gap.cause, gap.name, gap.place): gap for gap in (*known, *_written(flow), *met)}.values())
    descriptions, pictures = _media(gaps, media, sees=sees)
    notes = [f"A script of {name} that makes no content did not run ({why})." for name, why in faults.items()]
    if by_alt := {gap.name: gap.detail for gap in gaps if gap.name not in {*descriptions, *pictures} and _tells(gap)}:
        notes.append(f"Subjects get the alt text of these pictures, not the pictures: {', '.join(by_alt)}.")
    marks = {name: fill(wording["picture"], code=digest(data)[:6]) for name, data in pictures.items()}
    flow = flow.changed(
        descriptions=by_alt | descriptions,
        pictures=marks,
        missing=tuple(gap for gap in gaps if gap.name not in {*by_alt, *descriptions, *pictures}),
        notes=(*flow.notes, *notes),
    )
    return Settled(flow, {marks[name]: data for name, data in pictures.items()}, digest(descriptions, pictures))


def _without_idle_scripts(flow: Flow) -> Flow:
    """A script is run if it makes content, or declares what such a one uses. The header's, if it sets what is read."""
    if not flow.html:
        return flow
    scripts = {name: script_of(item.text, item.script) for name, item in flow.items.items()}
    making = [code for code in dict.fromkeys(scripts.values()) if makes_content(code)]
    idle = {code for code in set(scripts.values()) if code and code not in making and not calls_on(making, code)}
    items = flow.items | {
        name: item.model_copy(update={"text": SCRIPT.sub("", item.text), "script": ""})
        for name, item in flow.items.items()
        if scripts[name] in idle
    }
    header = script_of(flow.header, "")
    named = set(re.findall(r"EmbeddedData\(\s*[\"']([^\"']+)", header))
    needed = header and (calls_on(making, header) or (sets_fields(header) and named & fields_read(flow)))
    return flow.changed(items=items, header=flow.header if needed else SCRIPT.sub("", flow.header))


def _tells(gap: Gap) -> bool:
    """Most alt text is a file's name or a web page's title."""
    return (
        gap.cause == "picture"
        and len(gap.detail.split()) >= LEAST_WORDS_DESCRIBING
        and not _JUNK_ALT.search(gap.detail)
    )


def with_answers(flow: Flow, answers: Sequence[str]) -> Flow:
    levels, entered, fields = {}, {}, {}
    boxes = {box.id: box for item in flow.items.values() for box in item.boxes}
    by_id = {item.id: item.boxes[0] for item in flow.items.values() if sum(not box.beside for box in item.boxes) == 1}
    known = {*flow.fields, *fields_read(flow)}.difference(flow.draw.fields if flow.draw else ())
    for answer in answers:
        name, sign, value = map(str.strip, answer.partition("="))
        if not sign:
            raise InputError(f"--answer {answer}: write it as ID=VALUE, such as consent=Yes.")
        if name in flow.factors:
            if value not in flow.factors[name].shares:
                raise unknown(f"level of {name}", value, flow.factors[name].shares)
            levels[name] = value
        elif box := boxes.get(name) or (by_id.get(name) if flow.html else None):
            entered[box.id] = _entered(box, value)
        elif name in known or "://" in name:
            fields[name] = value
        else:
            raise unknown("question, factor or field in --answer", name, [*flow.factors, *sorted(known), *boxes])
    fixed = [f"Fixed for every subject, and so not asked or drawn: {'; '.join(answers)}."] if answers else []
    return flow.changed(fixed_levels=levels, fixed_answers=entered, fixed_fields=fields, notes=(*flow.notes, *fixed))


def _entered(box: Box, value: str) -> Entered:
    if box.kind == "number" and as_number(value) is None:
        raise InputError(f"--answer {box.id}={value}: that question takes a number.")
    if not box.options:
        return (value,)
    keys = {option.code: option.key for option in box.options} | {
        option.label.casefold(): option.key for option in box.options
    }
    several = box.kind == "several" and value.casefold() not in keys
    chosen = [part.strip() for part in value.split(";")] if several else [value]
    for spelt in chosen:
        if spelt.casefold() not in keys:
            raise unknown(
                f"answer to {box.id}", spelt, (f"{option.code} ({option.label[:60]})" for option in box.options)
            )
    return tuple(keys[spelt.casefold()] for spelt in chosen)


def _rehearsed(flow: Flow) -> tuple[list[Gap], dict[str, str], bool]:
    """Only walking shows what scripts do."""
    gaps: list[Gap] = []
    faults: dict[str, str] = {}
    pages, met, idle, redrawn = 0, set[str](), 0, False
    for position, levels in enumerate(islice(dealt(flow, 0), MOST_REHEARSALS)):
        walker = Walker(flow, Subject(0, position, levels, position, everything=position == 0))
        pages += len(rehearsed(walker))
        gaps += walker.display.gaps
        faults |= walker.display.faults
        redrawn |= any(map(holds_a_level, walker.memory.rewritten))
        idle = idle + 1 if met >= walker.memory.filled.keys() else 0
        met |= walker.memory.filled.keys()
        if pages > MOST_PAGES_REHEARSED or idle == MOST_IDLE_REHEARSALS:
            break
    return gaps, faults, redrawn


def _written(flow: Flow) -> Iterator[Gap]:
    """What any text that can be reached lacks, with each value that a field or a loop may pipe into it."""
    reached, values = Explorer(flow).reach({}).items, dict[str, list[str]]()
    for name, value in (*flow.settings, *flow.fixed_fields.items()):
        values.setdefault(name, []).append(value)
    blocks = {name: block for block in flow.blocks for name in block.items}
    for item in (item for item in flow.items.values() if item.id in reached and flow.html):
        texts = list(dict.fromkeys(item.texts()))
        for text in texts:  # grows as values are piped in
            in_tags = {locator for tag in _TAG_WITH_PIPE.findall(text) for locator in PIPE.findall(tag)}
            read = text_of(_TAG_WITH_PIPE.sub("", text))
            yield from (gap_of(found, item.name) for found in MARK.finditer(read))
            for locator in dict.fromkeys([*in_tags, *PIPE.findall(read)]):
                field = field_named(locator) or ""
                if field in (*flow.from_link, *OF_THE_RESPONSE) and field not in values:
                    yield Gap(cause="field", name=field, place=item.name)
                piped = values.get(field) or _of_laps(blocks[item.id], locator)
                more = (text.replace(f"${{{locator}}}", value) if locator in in_tags else value for value in piped)
                known = set(texts)
                texts += [
                    candidate
                    for candidate in more
                    if candidate not in known and len(texts) < MOST_VALUES_TRIED and _lacks(candidate)
                ]


def _lacks(text: str) -> bool:
    return "<" in text or "$" in text


def _of_laps(block: Block, locator: str) -> list[str]:
    name = locator.removeprefix("lm://Field/")
    return [lap.fields[name] for lap in (block.laps or {}).values() if name in lap.fields]


def _media(gaps: Sequence[Gap], folder: Path | None, *, sees: bool) -> tuple[dict[str, str], dict[str, str]]:
    """The descriptions and the pictures that the folder has, by name."""
    if folder is None:
        return {}, {}
    if not folder.is_dir():
        raise InputError(f"--media {folder}: that is no folder.")
    files: Mapping[str, Path] = {path.name.casefold(): path for path in folder.iterdir()}
    descriptions, pictures = {}, {}
    for gap in {gap.name: gap for gap in gaps if gap.cause in ("picture", "media", "script")}.values():
        stem = gap.name.casefold()
        picture = next((files[stem + ending] for ending in _PICTURE_ENDINGS if stem + ending in files), None)
        if picture and sees and gap.cause == "picture":
            pictures[gap.name] = _data_address(picture)
        elif f"{stem}.txt" in files and (text := read_text(files[f"{stem}.txt"]).strip()):
            descriptions[gap.name] = text
    return descriptions, pictures


def _data_address(path: Path) -> str:
    data = read_bytes(path, MOST_PICTURE_BYTES)
    sort = next((sort for start, sort in _SIGNATURES.items() if data.startswith(start)), None)
    if sort is None:
        raise InputError(f"{path}: it is not a PNG, JPEG, GIF or WebP picture. Save it as one.")
    return f"data:image/{sort};base64,{base64.b64encode(data).decode()}"
