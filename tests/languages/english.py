"""Finding English in a text, and putting silab's translated instructions back into it for the scripted servers."""

import re
from functools import cache
from string import Formatter

from silab.base.files import bundled, parse_yaml

# Common in silab's English, and no word of a shipped translation.
_ENGLISH = re.compile(
    r"(?<![\w\"‹-])(?:the|you|your|of|and|is|are|with|this|these|that|each|they|who|from|to|not|give|choose|unknown"
    r"|valid|error|adults|united states|american?|democrat|republican)(?![\w\"-])",
    re.IGNORECASE,
)
_INSTRUCTIONS = {
    "pages/pages.yaml": "answer_now each total ranks span alone choose_least choose_most write_least write_most"
    " ValidEmail ValidZip ValidPhone ValidDate",
    "phrases.yaml": "choice several number_min_max number_min number_max number text",
    "forecast/prompt.yaml": "line place difference_numbers share_difference_numbers own_units"
    " shares_numbers each_numbers tenths_numbers from up_to both_doubts level_doubt"
    " own_units",
    "forecast/conjoint.yaml": "means doubts",
}
_FILLS = {
    **dict.fromkeys(("first", "last"), r"\[\d+\]"),
    **dict.fromkeys(("min", "max", "least", "most", "total", "count", "question"), r"-?\d+(?:[.,]\d+)?"),
    **{"ids": r"\[.*\]", "id": r"^[A-Z]\d+", "options": "", "numbers": ".*", "number": r"[^\d\n,.]+?"},
}


def english_in(text):
    return _ENGLISH.findall(text)


@cache
def _phrases(path):
    return parse_yaml(path.read_text(encoding="utf-8"), path)


def instructions_in_english(prompt):
    for folder in sorted(bundled("languages").glob("*/rules")):
        starts = (_phrases(folder / "pages/pages.yaml")["opening"], _phrases(folder / "forecast/prompt.yaml")["prompt"])
        starts += (_phrases(folder / "forecast/conjoint.yaml")["prompt"],)
        if any(start.partition("{")[0][:30] in prompt for start in starts):
            for file, names in _INSTRUCTIONS.items():
                for name in names.split():
                    prompt = _put_back(prompt, _phrases(folder / file)[name], _phrases(bundled("rules") / file)[name])
    return prompt


def _put_back(prompt, own, english):
    parts = Formatter().parse(own)
    pattern = "".join(
        re.escape(text) + f"(?P<{name}>{_FILLS.get(name, '.*?')})" * bool(name) for text, name, *_ in parts
    )

    def back(found):
        values = {name: re.sub(r"(?<=\d),(?=\d)", ".", text) for name, text in found.groupdict().items()}
        return english.format(**values | {"number": "a number"})

    return re.sub(pattern, back, prompt, flags=re.MULTILINE)
