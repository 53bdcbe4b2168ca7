"""The `silab` command with one local engine on all cores, asked one trial at a time."""

import sys
from unittest.mock import patch

from silab.cli.main import main

with patch("silab.models.local.pool._suits_two", return_value=False):
    main([*sys.argv[1:], "--concurrency", "1"])
