from pathlib import Path

import pytest

from tests.forecasts import OFFER, reads_the_lever


@pytest.fixture
def forecast(silab, claude):
    Path("offer.yaml").write_text(OFFER)
    claude.script = reads_the_lever
    return lambda *flags, design="offer.yaml": silab("forecast", design, *claude.flags, "--json", *flags)
