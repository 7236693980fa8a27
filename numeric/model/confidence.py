"""Confidence intervals for what is found by sampling."""

import math
from statistics import NormalDist

from numeric.core.random_streams import CONFIDENCE


def margin(variance: float, span: float) -> float:
    """The half-width of an interval for a sum of independent terms, each within `span`.

    The second term, as in Bernstein's inequality, allows for outcomes too rare to have been seen.
    """
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    allowance = z * z * span / 2
    return allowance + math.sqrt(allowance**2 + z * z * max(variance, 0))
