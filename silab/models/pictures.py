"""Pictures at a size that providers take, and the tokens that they cost."""

import base64
import io
import math
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

# Anthropic's limit once a request has over 20 pictures. It holds from the first, or a change would void the cache.
LONGEST_SIDE = 2000
MOST_PICTURE_BYTES = 3_700_000  # 5 MB once it is encoded
JPEG_QUALITY = 90
PATCH_SIDE = 28  # pixels; Claude counts a token for each patch
MOST_PICTURE_TOKENS = 4784  # it scales down a picture that would take more


@lru_cache(maxsize=1024)
def fitted(address: str) -> str:
    """The data address of the picture, scaled down if it is too large."""
    picture = _opened(address)
    if picture is None or max(picture.size) <= LONGEST_SIDE:
        return address
    from PIL import Image, ImageOps

    try:
        upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except OSError:  # the file is damaged, which the provider will say
        return address
    upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    on_white = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
    sort = "jpeg" if address.startswith("data:image/jpeg") else "png"
    data = _saved(on_white, sort)
    if len(data) > MOST_PICTURE_BYTES:
        sort = "jpeg"
        data = _saved(on_white, sort)
    return f"data:image/{sort};base64,{base64.b64encode(data).decode()}"


@lru_cache(maxsize=1024)
def picture_tokens(address: str) -> int:
    picture = _opened(address)
    if picture is None:
        return MOST_PICTURE_TOKENS
    scale = min(1, LONGEST_SIDE / max(picture.size))
    patches = math.prod(math.ceil(side * scale / PATCH_SIDE) for side in picture.size)
    return min(MOST_PICTURE_TOKENS, patches)


def _opened(address: str) -> "Image | None":
    from PIL import Image

    data = base64.b64decode(address.partition(",")[2])
    try:
        return Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP"))
    except (OSError, Image.DecompressionBombError):
        return None


def _saved(picture: "Image", sort: str) -> bytes:
    picture.save(file := io.BytesIO(), sort, quality=JPEG_QUALITY)
    return file.getvalue()
