"""A leap that is forced early, against plain steps at a far higher precision."""

from contextlib import suppress
from itertools import chain

from flint import arb

from numeric.core.arithmetic import working_precision
from numeric.core.errors import NotRational, Undecided
from numeric.families.base import Continuous
from numeric.model.reduction import reduced
from numeric.recursion.cycles.counts import CountCycles
from numeric.recursion.cycles.finite import FiniteCycles
from numeric.recursion.enclosure import EnclosingWalk
from numeric.recursion.finite import IntegerWalk, RoundedWalk
from numeric.recursion.jump.panels import MatrixJump
from numeric.recursion.leaps import Course
from numeric.recursion.walk import Origin


def walk_of(model, balls, n):
    if model.probabilities() is not None:
        return RoundedWalk(IntegerWalk(model, None), balls)
    return EnclosingWalk(model, balls, Origin(model, NotRational()), False, 0, n)


def leaper_of(walk, bits, needed=8):
    """At so few bits that the error terms matter."""
    if isinstance(walk, RoundedWalk):
        leaper = FiniteCycles(walk, 64)
    elif isinstance(walk.model.hypotheses[0], Continuous):
        leaper = MatrixJump(walk, bits, needed, certify=True)
    else:
        leaper = CountCycles(walk, 64)
    leaper.patience, leaper.least = min(leaper.patience, 24), 0
    return leaper


def leapt_states(model, n, bits):
    """The states in the middle and at the end of each leap, until there can be no more."""
    states = {}
    with working_precision(160) as balls, suppress(Undecided):
        walk = walk_of(model, balls, n)
        course, before = Course(walk, leaper_of(walk, bits), force=True), 0
        for end in course(n):
            for at in () if course.stepped else (before + 1, (before + end + 1) // 2, end):
                course.land(at)
                states[at] = walk.columns, walk.tie_count, list(walk.tie_steps)
            before = end
    return states


def judge_leaps(model, n, bits):
    """How many states of leaps were compared. Each must meet the stepped one, which
    has hundreds of bits more, except in entries next to 1."""
    states, compared = leapt_states(model := reduced(model), n, bits), 0
    with working_precision(320) as balls, suppress(Undecided):
        walk = walk_of(model, balls, n)
        while walk.n < max(states, default=0):
            walk.advance()
            if walk.n in states:
                columns, *ties = states[walk.n]
                assert ties == [walk.tie_count, walk.tie_steps], (model, walk.n)
                for found, stepped in zip(chain(*columns), chain(*walk.columns), strict=True):
                    assert arb(found).overlaps(arb(stepped)), (model, walk.n, found, stepped)
                compared += 1
    return compared
