"""What a display says where it shows only a part."""

from silab.display.blocks import Notes


def shortened(caption: str, drawn: int, total: int) -> str:
    """For a gallery of figures, or a figure of rows."""
    if drawn >= total:
        return caption
    return f"{caption.rstrip('.')}. Drawn: {drawn:,} of {total:,}. The JSON has all."


def cells_in_json(title: str, cells: int) -> Notes:
    """In place of a table that would be too long."""
    return Notes(title, [f"Its {cells:,} cells are in the JSON."])
