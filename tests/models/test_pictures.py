import base64
import io
import json
from pathlib import Path

import pytest
from PIL import Image

from silab import Run
from silab.models.pictures import MOST_PICTURE_TOKENS, fitted, picture_tokens
from tests.qsf import question, saved

ORIENTATION = 0x0112


def address(picture, sort="png", **options):
    picture.save(file := io.BytesIO(), sort, **options)
    return f"data:image/{sort};base64,{base64.b64encode(file.getvalue()).decode()}"


def opened(data_address):
    return Image.open(io.BytesIO(base64.b64decode(data_address.partition(",")[2])))


def test_over_twenty_large_pictures_are_taken_and_priced_by_their_size(silab, claude):
    Path("media").mkdir()
    for number in range(21):
        Image.new("L", (2800, 70), number).save(f"media/ad{number}.png")
    saved(question("buy", text="Buy? " + " ".join(f'<img src="ad{number}.png">' for number in range(21))))
    command = ["pilot", "s.qsf", "--n", 1, "--media", "media", "--strategy", "none", "--out", "run", *claude.flags]
    pictures = 21 * 72 * 2
    assert pictures < json.loads(silab(*command, "--dry-run", "--json").out)["input_tokens"] < pictures + 1000
    assert silab(*command).code == 0
    assert Run("run").statuses == {"ok": 1}


@pytest.mark.parametrize(("size", "tokens"), [((960, 540), 700), ((28, 28), 1), ((2400, 2400), MOST_PICTURE_TOKENS)])
def test_a_picture_costs_a_token_a_patch(size, tokens):
    assert picture_tokens(address(Image.new("1", size))) == tokens


def test_a_picture_that_fits_is_sent_as_it_is():
    small = address(Image.new("RGB", (2000, 10)), "gif")
    assert fitted(small) == small


def test_a_shrunk_picture_looks_as_it_does_in_a_browser():
    exif = Image.Exif()
    exif[ORIENTATION] = 6  # a phone that was held upright
    assert opened(fitted(address(Image.new("RGB", (4000, 100)), "jpeg", exif=exif))).size == (50, 2000)
    assert opened(fitted(address(Image.new("RGBA", (4000, 100))))).getpixel((0, 0)) == (255, 255, 255)
