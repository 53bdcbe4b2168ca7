"""A chart that is small enough to go with a tool's reply."""

import io

# Over about 150,000 characters, Claude Desktop and claude.ai put a reply in a file, and the chat gets only its path.
MOST_REPLY_CHARS = 140_000
COLOURS = 64
SCALES = (1, 0.75, 0.5)  # a chart is drawn at twice its size, so its text stays legible down to a half


def png_within(png: bytes, characters: int) -> bytes | None:
    """The picture at the largest size that takes so many characters in base64, or None if none does."""
    from PIL import Image

    drawn = Image.open(io.BytesIO(png)).convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", drawn.size, "white"), drawn).convert("RGB")
    for scale in SCALES:
        size = (round(drawn.width * scale), round(drawn.height * scale))
        smaller = on_white.resize(size, Image.Resampling.BOX).quantize(COLOURS, Image.Quantize.MAXCOVERAGE)
        smaller.save(file := io.BytesIO(), "png")
        if file.tell() * 4 / 3 <= characters:
            return file.getvalue()
    return None
