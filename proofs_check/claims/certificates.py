"""Steps of symbolic proofs, as evidence."""

from proofs_check.claims.framework.claim import Lines, check
from proofs_check.document import Cell, marked
from proofs_check.symbolic.display import math
from proofs_check.symbolic.positivity import Step


def proved(*steps: Step) -> Lines:
    for step in steps:
        right = step.right if isinstance(step.right, str) else math(step.right)
        sign: list[Cell] = [" ", math(step.relation, 0)] if step.relation else []
        yield check(step.holds, marked("{} $=$ ", step.name), right, *sign)
