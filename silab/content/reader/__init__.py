"""The one reader of answers that come as prose. It gives None wherever the text does not settle the answer."""

from silab.content.reader.choices import read_answer, read_several
from silab.content.reader.numbers import read_number
from silab.content.reader.replies import is_refusal

__all__ = ["is_refusal", "read_answer", "read_number", "read_several"]
