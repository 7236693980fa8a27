"""Steps of symbolic proofs, as evidence."""

from proofs_check.claims.framework.claim import Lines, check
from proofs_check.document import Cell, Math, marked
from proofs_check.symbolic.display import math
from proofs_check.symbolic.positivity import Step


def proved(*steps: Step) -> Lines:
    for step in steps:
        right = step.right if isinstance(step.right, str) else math(step.right)
        sign: list[Cell] = [" ", math(step.relation, 0)] if step.relation else []
        yield check(step.holds, marked("{} $=$ ", step.name), right, *sign)


SLACKS = Math(
    "s_ikj = b_ij - b_ik b_kj >= 0, d_ij = 1 - b_ij b_ji > 0",
    r"s_{ikj} = b_{ij} - b_{ik} b_{kj} \ge 0,\ d_{ij} = 1 - b_{ij} b_{ji} > 0",
)
