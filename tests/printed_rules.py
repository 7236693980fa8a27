"""What a printed rule does, by SciPy's distribution functions alone."""

from fractions import Fraction
from itertools import groupby

import numpy as np


def integrated(laws, rows):
    """The matrix after each step, from the rows of the JSON."""
    matrix = np.ones((len(laws), 1))
    for _, step in groupby(rows, lambda row: row["n"]):
        before, matrix = matrix, np.zeros((len(laws), len(laws)))
        for row in step:
            low, high = float(row["low"]) - hasattr(laws[0], "pmf"), float(row["high"])
            masses = np.array([law.cdf(high) - law.cdf(low) for law in laws])
            moved = before[:, int(row["previous"] or 1) - 1] * masses
            matrix[:, int(row["decision"]) - 1] += float(Fraction(row["share"])) * moved
        yield matrix
