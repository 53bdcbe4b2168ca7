"""What a display says of whose answers it shows, and where it shows only a part."""

from silab.display.blocks import Notes

LONGEST_HEADING = 200  # characters
AMONG_PEOPLE = "Among people"


def shortened(caption: str, drawn: int, total: int) -> str:
    """For a gallery of figures, or a figure of rows."""
    if drawn >= total:
        return caption
    return f"{caption.rstrip('.')}. Drawn: {drawn:,} of {total:,}. The JSON has all."


def cells_in_json(title: str, cells: int) -> Notes:
    """In place of a table that would be too long."""
    return Notes(title, [f"Its {cells:,} cells are in the JSON."])


def last_words(text: str) -> str:
    """Of a question's text, which ends with the question itself, after whatever was read before it."""
    text = " ".join(text.split())
    if len(text) <= LONGEST_HEADING:
        return text
    cut_word, _, rest = text[-LONGEST_HEADING:].partition(" ")
    return f"... {rest or cut_word}"
