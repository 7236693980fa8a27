"""The procedures of Section 4 and of Fabian and Špaček, for use on one's own data."""

from numeric.efficiency.embedding import Embedding
from numeric.efficiency.stream import SakrisonRule
from numeric.experience.induction import bayes_function
from numeric.experience.problem import Problem

__all__ = ["Embedding", "Problem", "SakrisonRule", "bayes_function"]
