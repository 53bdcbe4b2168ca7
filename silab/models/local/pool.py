"""How many engines to run at once.

mistralrs extends a cached prompt on one core, and reads a new one only a third faster on two. So where there are just
two or three cores and memory to spare, two engines with a core each are much quicker than one with all.
"""

import os
import sys
from importlib.util import find_spec

from silab.models.local.cache import MOST_BYTES
from silab.models.local.engine import Engine
from silab.models.local.weights import find_weights

MOST_ENGINES = 2
MOST_OF_MEMORY = 0.75


def start_engines(model_id: str) -> list[Engine]:
    if not _suits_two(model_id):
        return [Engine(model_id)]
    # Read once, when mistralrs first computes.
    os.environ.setdefault("CANDLE_NUM_THREADS", "1")
    os.environ.setdefault("RAYON_NUM_THREADS", "1")
    return [Engine(model_id, roomy=True) for _ in range(MOST_ENGINES)]


def _suits_two(model_id: str) -> bool:
    # Without mistralrs, the one engine says so before anything is downloaded.
    if sys.platform != "linux" or not find_spec("mistralrs") or len(os.sched_getaffinity(0)) not in (2, 3):
        return False
    # Weights are stored in half precision, and held in single.
    weights = 2 * sum(file.stat().st_size for file in find_weights(model_id).folder.glob("*.safetensors"))
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return MOST_ENGINES * (weights + MOST_BYTES) <= MOST_OF_MEMORY * memory
