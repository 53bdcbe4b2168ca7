"""How long a design takes a person."""

import re
from itertools import islice
from statistics import fmean

from silab.designs.flows.factors import dealt
from silab.designs.flows.rehearsing.stand_in import rehearsed
from silab.designs.flows.walker import Subject, Walker
from silab.designs.model import Design

# Rules of thumb, which were fitted to no data.
WORDS_A_MINUTE = 250
SECONDS_TO_CHOOSE = 4
SECONDS_TO_WRITE = 45
PEOPLE_TIMED = 4

_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\u3040-\u9fff]+(?:['\u2019.,]\w+)*")


def minutes(design: Design) -> float:
    """The mean of a few people's paths, with stand-in answers that pass every screen."""
    people = enumerate(islice(dealt(design.pages, 0), PEOPLE_TIMED))
    walkers = (Walker(design.pages, Subject(0, position, levels)) for position, levels in people)
    return fmean(map(_seconds, walkers)) / 60


def _seconds(walker: Walker) -> float:
    """A list of options is read once, however often it comes and in whichever direction."""
    path = [shown for page in rehearsed(walker) for shown in page]
    boxes = [box for shown in path for box in shown.boxes if box.box.beside is None]
    option_lists = {" ".join(sorted(box.options)) for box in boxes}
    read = [*(shown.text for shown in path), *(box.text for box in boxes), *option_lists]
    words = sum(len(_WORD.findall(text)) for text in read)
    answering = sum(SECONDS_TO_WRITE if box.box.kind == "text" else SECONDS_TO_CHOOSE for box in boxes)
    return 60 * words / WORDS_A_MINUTE + answering
