"""Drafting a mapping for a user's own survey, from its labels and its cells."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from silab.base.errors import InputError
from silab.base.files import Record, bundled, read_yaml
from silab.populations.making import identifying
from silab.populations.making.mapping import code_of
from silab.populations.making.writing import yaml_text
from silab.questions.forms import number_text
from silab.tables import DataTable, read_table
from silab.tables.numbers import readings
from silab.tables.persons import keep_a_row_a_person

MOST_DISTINCT = 20_000
LONGEST_CATEGORY = 150
FEWEST_TO_CALL_RARE = 8  # respondents, in a column known to hold a demographic
MOST_CHOICES = 30
MOST_NAME_WORDS = 10
WEIGHTS_SLACK = 2  # times that their mean may be above or below 1, as in a subset of a survey
STANDS_APART = 2  # times the widest gap between a column's other numbers
SURELY_A_CODE = 5  # times the highest of those
HIGH_MISSING = (77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9998, 9999)
USUAL_MISSING = (-1, -2, -7, -8, -9, -77, -88, -97, -98, -99, -999, *HIGH_MISSING)

_CHOICES = re.compile(r"[1-9]\d?(?:\s*[,;|]\s*[1-9]\d?)*")
_ACCOUNTANTS_MINUS = re.compile(r"\((?P<bracketed>[^()+-]+)\)|(?P<trailed>[^()+-]+?) ?[-\u2212]")  # (9) or 9-
_NAMES = "answers that look like people's names"
_RARE = "few people share an answer, as with names, places and free text"
_HEADER = """\
# A draft: check its words, and that no field identifies a person. Then run `silab personas build`.
# A trait written as *id001 shares the field marked &id001.
# To hold a question out, move it from its module to `items`:
#   items:
#     - {id: trust, column: Q7, text: "How far do you trust banks?", scale: {1: Not at all, 2: Somewhat, 3: Fully}}
"""


class _Patterns(Record):
    private_name: str
    private_label: str
    private_cell: str
    paradata: str
    weight: str
    no_answer: str
    usual_answer: str
    someone_else: str
    asks_who: str
    titled_name: str
    full_name: str
    everyday_word: str
    demographics: dict[str, str]
    own_demographics: str


@dataclass(frozen=True)
class PackDraft:
    text: str
    notes: list[str]


@dataclass
class _Remarks:
    notes: list[str]
    guesses: list[str] = field(default_factory=list)  # a wrong one would change a number, so they stop `build`


@dataclass
class _Column:
    name: str
    label: str
    value_labels: dict[str, str]
    is_ticked: bool  # its numbers, if any, are those of a Qualtrics question, which writes decimals with a point
    respondents: int = 0  # of the whole survey
    texts: Counter[str] = field(default_factory=Counter)
    numbers: dict[str, float | None] = field(default_factory=dict)  # of the texts that read as a number, or as NA
    negatives: dict[str, float] = field(default_factory=dict)  # those of them that are written as (9) or 9-

    @property
    def values(self) -> list[float]:
        return [number for number in self.numbers.values() if number is not None]

    @property
    def mean(self) -> float:
        counts = {text: self.texts[text] for text, number in self.numbers.items() if number is not None}
        return sum((self.numbers[text] or 0) * count for text, count in counts.items()) / sum(counts.values())

    @property
    def other_texts(self) -> list[str]:
        """The commonest spelling of each text that is no number. Where nothing is a number, NA is a word."""
        numeric = self.numbers if self.values else ()
        spelt = {code_of(text): text for text, _ in reversed(self.texts.most_common()) if text not in numeric}
        return [spelt[code] for code in sorted(spelt)]

    @property
    def word_counts(self) -> Counter[str]:
        """How many gave each text that is no number, in any spelling."""
        numeric = self.numbers if self.values else ()
        counts: Counter[str] = Counter()
        for text, count in self.texts.items():
            if text not in numeric and text.strip(".-?"):
                counts[code_of(text)] += count
        return counts

    @property
    def is_wordy(self) -> bool:
        numbers = sum(self.texts[text] for text, number in self.numbers.items() if number is not None)
        return self.word_counts.total() > numbers

    @property
    def common_words(self) -> set[str]:
        fewest = identifying.fewest_for_a_value(self.respondents)
        return {code for code, count in self.word_counts.items() if count >= fewest}


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE | re.VERBOSE))


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", re.sub("['\u2019]", "", spaced).lower()))


def _read(table: DataTable) -> list[_Column]:
    columns = []
    for name in table.columns:
        labels = table.value_labels.get(name, {}).items()
        coded = {code if isinstance(code, str) else number_text(code): label for code, label in labels}
        is_ticked = name in table.import_ids and not table.import_ids[name].endswith("TEXT")
        columns.append(_Column(name, " ".join(table.labels.get(name, "").split()), coded, is_ticked))
    for row in table.rows():
        for column in columns:
            column.respondents += 1
            text = row.text(column.name) or ""
            if text in column.texts:
                column.texts[text] += 1
            elif text and len(column.texts) < MOST_DISTINCT:
                column.texts[text] = 1
                with suppress(InputError):
                    column.numbers[text] = row.number(column.name)
    for column in columns:
        if column.values:  # with no plain number beside them, (1) and 65- are labels
            column.negatives = _negatives(column)
            column.numbers |= column.negatives
    return columns


def _negatives(column: _Column) -> dict[str, float]:
    negatives = {}
    for text in column.texts:
        found = _ACCOUNTANTS_MINUS.fullmatch(text)
        if found and (amounts := readings(found["bracketed"] or found["trailed"])):
            negatives[text] = -max(amounts.values())  # in accounts, (1,200) is over a thousand
    return negatives


def _weight(columns: list[_Column], patterns: _Patterns, remarks: _Remarks) -> _Column | None:
    """Survey weights mostly average 1. Any other may be a weight in pounds, or the people that a row stands for."""
    named = [column for column in columns if _has(patterns.weight, _words(column.name)) and not column.is_wordy]
    candidates = [column for column in named if column.values and min(column.values) >= 0]
    likely = [column for column in candidates if 0.2 < column.mean < 5]
    varied = [column for column in likely or candidates if len(set(column.values)) > 1]
    weight = next(iter(likely), None)
    if len(varied) > 1 or (varied and not 1 / WEIGHTS_SLACK <= varied[0].mean <= WEIGHTS_SLACK):
        taken = f"{weight.name} is taken for the survey weight" if weight else "No column is taken for a survey weight"
        means = ", ".join(f"{column.name} averages {column.mean:.3g}" for column in varied)
        remarks.guesses.append(f"{taken} ({means}). The key `weight` names it, and it should be no field.")
    elif weight:
        remarks.notes.append(f"{weight.name} is the survey weight.")
    return weight


def _is_usual(answer: str, patterns: _Patterns) -> bool:
    return _has(f"^(?:{patterns.usual_answer})$", answer)


def _has_private_name(column: _Column, patterns: _Patterns) -> bool:
    """A column `location` that holds only urban and rural locates nobody."""
    names = [_words(column.name)]
    # A label of one word is a name: a legacy Qualtrics export calls a column V6, and labels it IPAddress.
    if " " not in column.label:
        names.append(_words(column.label))
    if not any(_has(patterns.private_name, name) for name in names):
        return False
    answers = list(column.value_labels.values()) or list(column.texts)
    return not answers or not all(_is_usual(answer, patterns) for answer in answers)


def _holds_names(column: _Column, patterns: _Patterns) -> bool:
    """Many respondents may name the same person, such as their boss, so that no answer is rare."""
    if not (column.is_wordy or column.value_labels):
        return False
    given = [answer for answer in (*column.value_labels.values(), *column.other_texts) if answer.strip(".-?")]
    answers = [answer for answer in given if not _is_usual(answer, patterns) and not _has(patterns.no_answer, answer)]
    names = [answer for answer in answers if not _has(patterns.everyday_word, answer)]
    if not any(_has(patterns.asks_who, _words(wording)) for wording in (column.name, column.label)):
        shapes = f"{patterns.titled_name}|{patterns.full_name}"
        names = [name for name in names if re.fullmatch(shapes, name[:LONGEST_CATEGORY], re.VERBOSE)]
    return 2 * len(names) > len(answers)


def _why_left_out(column: _Column, patterns: _Patterns) -> str | None:
    name, texts = _words(column.name), column.other_texts
    if _has(patterns.paradata, name) or _has(patterns.paradata, _words(column.label)):
        return "about the interview"
    private = _has_private_name(column, patterns) or _has(patterns.private_label, column.label or name)
    if private or any(_has(patterns.private_cell, text[:LONGEST_CATEGORY]) for text in column.texts):
        return "may identify or locate a person"
    if not column.texts:
        return "empty"
    if _choices(column):
        return None
    if _holds_names(column, patterns):
        return _NAMES
    if column.value_labels:  # a short list is the researcher's own, and a long one may be names turned into codes
        counts = list(column.texts.values())
        is_unique = len(counts) == sum(counts) >= FEWEST_TO_CALL_RARE
        is_short = len(column.value_labels) <= identifying.MOST_CATEGORIES and not is_unique
        if not is_short and not identifying.are_categories(counts, column.respondents):
            return _RARE
    numbers = {text: number for text, number in column.numbers.items() if number is not None}
    numbers = {text: number for text, number in numbers.items() if number_text(number) not in column.value_labels}
    if identifying.are_codes(numbers, column.texts):
        return "numbers that may be ids, postcodes or phone numbers"
    if column.value_labels:
        return None
    if any(len(text) > LONGEST_CATEGORY for text in texts):
        return _RARE
    counts = list(column.word_counts.values())
    return _RARE if column.is_wordy and not identifying.are_categories(counts, column.respondents) else None


def _holds_a_trait(column: _Column, patterns: _Patterns) -> bool:
    """Its name says what it is. Its cells may still be what each person typed, as under `profession`."""
    if _has_private_name(column, patterns):
        return False
    if not column.texts or column.respondents < FEWEST_TO_CALL_RARE or column.value_labels:
        return bool(column.texts)
    counts = list(column.word_counts.values())
    return not column.is_wordy or identifying.mostly_shared(counts, identifying.fewest_for_a_value(column.respondents))


def _lists(column: _Column) -> list[list[int]]:
    """The codes in each of its cells, if these could all list several choices, as 2,5 does."""
    texts = [text for text in column.texts if text != "NA" and not re.fullmatch(r"-\d+", text)]
    if not all(map(_CHOICES.fullmatch, texts)) or all(map(str.isdigit, texts)):
        return []
    return [[int(code) for code in re.findall(r"\d+", text)] for text in texts]


def _are_surely_choices(column: _Column) -> bool:
    has_other_marks = any(mark in text for text in column.texts for mark in ";|")
    return column.is_ticked or has_other_marks or any(len(codes) > 2 for codes in _lists(column))


def _choices(column: _Column) -> list[int]:
    """The codes of a column whose cells list several choices. Empty for any other column."""
    lists = _lists(column)
    rising = all(low < high <= MOST_CHOICES for codes in lists for low, high in pairwise(codes))
    return (
        sorted({code for codes in lists for code in codes}) if lists and (rising or _are_surely_choices(column)) else []
    )


def _may_be_choices_or_decimals(column: _Column) -> bool:
    lists = _lists(column)
    could_be_ticked = all(len(set(codes)) == len(codes) and max(codes) <= MOST_CHOICES for codes in lists)
    return bool(lists) and could_be_ticked and not _are_surely_choices(column)


def _missing_numbers(column: _Column, remarks: _Remarks) -> list[float]:
    """Usual codes for no answer. One is surely that only where it stands far from the column's other numbers."""
    numbers = sorted({number for number in column.values if number_text(number) not in column.value_labels})
    answers = [number for number in numbers if number not in USUAL_MISSING]
    if not answers:
        return [number for number in numbers if number < 0]
    widest_gap = max((high - low for low, high in pairwise(answers)), default=1)
    lowest, highest = answers[0], answers[-1]
    below = [number for number in numbers if number < 0 <= lowest and (number < -2 or highest > -2 * number)]
    above = [number for number in numbers if number - highest > STANDS_APART * widest_gap]
    doubtful = [number for number in below if lowest - number <= widest_gap and number > -min(HIGH_MISSING)]
    doubtful += [number for number in above if number < SURELY_A_CODE * highest]
    if below or above:
        codes = ", ".join(map(number_text, [*below, *above]))
        said = f"{column.name}: took {codes} for no answer."
        if doubtful:
            remarks.guesses.append(f"{said} Take any real answer out of its `missing`.")
        else:
            remarks.notes.append(said)
    return [*below, *above]


def _key(code: str) -> int | str:
    return int(code) if re.fullmatch(r"-?[1-9][0-9]{0,14}|0", code) else code


def _coding(column: _Column, patterns: _Patterns, common: set[str], remarks: _Remarks) -> dict[str, object]:
    """Of the column's texts it lists only those in `common`, and `build` leaves the others out."""
    missing = [code for code, label in column.value_labels.items() if _has(patterns.no_answer, label)]
    missing += map(number_text, _missing_numbers(column, remarks))
    missing += [text for text in column.other_texts if not text.strip(".-?")]  # how other programs mark a blank
    # Two codes with one label stay apart.
    repeats = Counter(map(str.casefold, column.value_labels.values()))
    values = {
        code: f"{label} ({code})" if repeats[label.casefold()] > 1 else label
        for code, label in column.value_labels.items()
        if code not in missing
    }
    if column.negatives:
        codes = [text for text, number in column.negatives.items() if number_text(number) in missing]
        values |= {text: number_text(number) for text, number in column.negatives.items() if text not in codes}
        missing += codes
        text, number = next(iter(column.negatives.items()))
        remarks.guesses.append(
            f"{column.name}: {text} is taken for {number_text(number)}, as in accounts. If it means something else,"
            " give its words under `values`, or list it under `missing`."
        )
    coding: dict[str, object] = {"column": column.name, "label": column.label}
    if choices := _choices(column):
        values = {str(code): f"choice {code}" for code in choices} | values
        missing += ["NA"] if "NA" in column.texts else []
        coding["several"] = True
        remarks.notes.append(f"{column.name}: its cells list several choices. Give each its words.")
    else:
        listed = {code_of(code) for code in (*values, *missing)}
        texts = [text for text in column.other_texts if code_of(text) not in listed]
        kept = [text for text in texts if code_of(text) in common or _is_usual(text, patterns)]
        values |= {text: text for text in kept}
        if rare := len(texts) - len(kept):
            remarks.notes.append(f"{column.name}: left out {rare:,} rare answer(s), which may identify a person.")
        if any(number_text(number) not in listed for number in column.values):
            ceiling = identifying.ceiling([number for number in column.values if number_text(number) not in missing])
            coding["number"] = {} if ceiling is None else {"max": ceiling}
    if _may_be_choices_or_decimals(column):
        taken = "several choices. For decimals, use `number`" if choices else "a decimal. For choices, use `several`"
        remarks.guesses.append(f"{column.name}: a cell such as 2,5 is taken for {taken}.")
    if not values and "number" not in coding:
        coding["number"] = {}  # with neither, a cell's text would stand as it is
    coding |= {"values": {_key(code): words for code, words in values.items()}, "missing": list(map(_key, missing))}
    return {key: value for key, value in coding.items() if value or key == "number"}


def _traits(column: _Column, patterns: _Patterns) -> list[str]:
    """The respondent's own traits that the column's whole name or label asks for."""
    called = (_words(column.name), _words(column.label))
    if any(_has(patterns.someone_else, wording) for wording in called):
        return []
    for text in (column.label, column.name):  # a subject reads this name, so the file's language goes first
        if _has(f"^(?:{patterns.own_demographics})$", _words(text)):
            return ["_".join(re.findall(r"[^\W_]+", text))]
    own = patterns.demographics.items()
    return [trait for trait, pattern in own if any(_has(f"^(?:{pattern})$", wording) for wording in called)]


def _field_name(column: _Column, taken: set[str], patterns: _Patterns) -> str:
    """From the label where there is one, since a subject reads this name and Q7 tells it nothing."""
    words = (_words(column.label) or _words(column.name) or "answer").split()
    # A shortened name must still say whom the answer is about.
    whom = [word for word in (*words, *_words(column.name).split()) if _has(patterns.someone_else, word)][:1]
    first, last = (
        "_".join(part + [word for word in whom if word not in part])
        for part in (words[:MOST_NAME_WORDS], words[-MOST_NAME_WORDS:])
    )
    stem = last if first in taken else first  # the rows of a matrix share their first words
    name, count = stem, 1
    while name in taken:
        count += 1
        name = f"{stem}_{count}"
    return name


def draft_mapping(path: Path) -> PackDraft:
    patterns = read_yaml(_Patterns, bundled("personas") / "init" / "columns.yaml")
    table = read_table(path)
    keep_a_row_a_person(table)
    columns = _read(table)
    remarks = _Remarks(notes := list(table.notes))
    weight = _weight(columns, patterns, remarks)
    traits: dict[str, _Column] = {}
    fields: dict[str, _Column] = {}
    left_out: dict[str, list[str]] = {}
    for column in (column for column in columns if column is not weight):
        known = _traits(column, patterns)
        trait = next((name for name in known if name not in traits and name not in fields), None)
        if trait and _holds_a_trait(column, patterns):
            traits[trait] = column
        elif reason := _why_left_out(column, patterns):
            left_out.setdefault(reason, []).append(column.name)
        else:
            fields[_field_name(column, {*traits, *fields}, patterns)] = column
    # The end of a scale may be rare in one question and common in the next.
    common = {word for column in (*traits.values(), *fields.values()) for word in column.common_words}
    if columns[0].respondents < FEWEST_TO_CALL_RARE:
        common.update(word for column in traits.values() if column.is_wordy for word in column.word_counts)
    demographics = {name: _coding(column, patterns, common, remarks) for name, column in traits.items()}
    others = {name: _coding(column, patterns, common, remarks) for name, column in fields.items()}
    notes += [f"Left out ({reason}): {', '.join(names)}." for reason, names in left_out.items()]
    if not demographics and not others:
        raise InputError(" ".join([f"{path}: no column can become a persona's field.", *notes]))
    modules = {name: codings for name, codings in (("demographics", demographics), ("survey", others)) if codings}
    about = {"format": 1, "name": path.name.split(".")[0] or "survey", **({"weight": weight.name} if weight else {})}
    unsettled = {"unsettled": remarks.guesses} if remarks.guesses else {}
    if unsettled:
        notes += ["These are guesses. Check each, and then delete the key `unsettled`:", *remarks.guesses]
    # A trait and its field are one object, so YAML writes the second as an alias and one edit changes both.
    text = yaml_text({**unsettled, **about, "modules": modules, "traits": dict(demographics)})
    return PackDraft(_HEADER + text, notes)
