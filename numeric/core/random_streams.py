"""What the Monte Carlo figures share."""

import operator

from numeric.core.errors import InputError

CONFIDENCE = 0.95


def parse_seed(seed: int) -> int:
    if not hasattr(seed, "__index__") or seed < 0:
        raise InputError("the seed must be a whole number from 0 up")
    return operator.index(seed)
