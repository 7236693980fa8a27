"""Two hypotheses on a finite alphabet: the least risk with one bit, exactly.

A state is x = P_0(decide 1) and y = P_1(decide 0). The least cost of a further step is concave in
the state, so only the vertices of the lower hull of the reachable states matter. From each of them
the likelihood ratio tests on the decision and the symbol give the candidates for the next hull.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from numeric.model.model import Model, whole_masses

_WORD_BITS = 400  # of a numerator, which cost about as much as the rest of a candidate


class _Vertex(NamedTuple):
    """Numerators of x and y, the vertex before, and how many ratios led to 1 from each decision."""

    x: int
    y: int
    parent: "_Vertex | None"
    taken: tuple[int, int]


def exact_optima(
    model: Model, ns: Sequence[int], work: int
) -> Iterator[tuple[Fraction, list[tuple[Fraction, Fraction]]]]:
    """The risk and the levels of a best rule, for as many of the first ns as `work` allows."""
    rows, unit = whole_masses(model.probabilities() or ())
    classes: dict[Fraction, tuple[int, int]] = {}
    for a, b in zip(*rows, strict=True):
        if a and b:
            first, second = classes.get(ratio := Fraction(b, a), (0, 0))
            classes[ratio] = first + a, second + b
    ratios = sorted(classes, reverse=True)
    masses, levels = [classes[x] for x in ratios], [*ratios, min(ratios, default=Fraction(1)) / 2]
    hull, whole, done = [_Vertex(0, 1, None, (0, 0))], 1, 0
    for n in ns:
        while done < n:
            cost = len(hull) * (2 * len(masses) + 1) * (1 + whole.bit_length() // _WORD_BITS)
            if cost * (n - done) > work:
                return
            hull = _lower_hull([new for old in hull for new in _successors(old, whole, masses)])
            work, whole, done = work - cost, whole * unit, done + 1
        ((w0, w1),), _ = whole_masses([model.priors])
        vertex = best = min(hull, key=lambda state: w0 * state.x + w1 * state.y)
        rule = []
        while vertex.parent:
            rule.append((levels[vertex.taken[0]], levels[vertex.taken[1]]))
            vertex = vertex.parent
        yield Fraction(w0 * best.x + w1 * best.y, whole * (w0 + w1)), rule[::-1]


def _successors(old: _Vertex, whole: int, masses: list[tuple[int, int]]) -> Iterator[_Vertex]:
    """A symbol that only one hypothesis gives decides for it. The rest go by their ratios."""
    columns = (whole - old.x, old.y), (old.x, whole - old.y)
    atoms = [[(s * a, t * b) for a, b in masses] for s, t in columns]
    x, y, taken = 0, whole * sum(b for _, b in masses), [0, 0]
    yield _Vertex(x, y, old, (0, 0))
    for _ in range(2 * len(masses)):
        if len(masses) in taken:
            j = int(taken[0] == len(masses))
        else:
            (a, b), (c, d) = atoms[0][taken[0]], atoms[1][taken[1]]
            j = int(d * a > b * c)
        a, b = atoms[j][taken[j]]
        x, y = x + a, y - b
        taken[j] += 1
        yield _Vertex(x, y, old, (taken[0], taken[1]))


def _lower_hull(states: list[_Vertex]) -> list[_Vertex]:
    hull: list[_Vertex] = []
    for new in sorted(states, key=lambda state: state[:2]):
        if hull and new.y >= hull[-1].y:
            continue
        while len(hull) > 1:
            a, b = hull[-2:]
            if (b.x - a.x) * (new.y - a.y) > (b.y - a.y) * (new.x - a.x):
                break
            hull.pop()
        hull.append(new)
    return hull
