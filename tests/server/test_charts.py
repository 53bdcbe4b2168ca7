import base64
import io
import random
from types import SimpleNamespace

import pytest
from PIL import Image

from silab.server.run_replies import with_chart

DESKTOP_LIMIT = 150_000


def noise(side):
    """A chart that hardly compresses."""
    picture = Image.frombytes("L", (side, side), random.Random(0).randbytes(side * side))
    picture.save(file := io.BytesIO(), "png")
    return SimpleNamespace(png=file.getvalue)


@pytest.mark.parametrize(("side", "characters", "width"), [(360, 10, 360), (360, 20_000, 270), (600, 10, 300)])
def test_a_chart_shrinks_until_the_reply_fits_claude_desktop(side, characters, width):
    result = with_chart({"results": "x" * characters}, noise(side))
    assert len(result.model_dump_json()) < DESKTOP_LIMIT
    assert Image.open(io.BytesIO(base64.b64decode(result.content[-1].data))).width == width


def test_a_chart_that_cannot_fit_is_left_out_and_the_results_stay():
    result = with_chart({"results": "x"}, noise(1200))
    assert (result.structured_content, len(result.content)) == ({"results": "x"}, 1)
