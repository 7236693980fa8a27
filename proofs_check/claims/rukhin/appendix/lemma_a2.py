"""Lemma A.2: envelopes for the orbit of psi, from the differential equation v' = -phi(v)."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Literal, TypeAlias, TypeVar

from flint import arb

from numeric.core.arithmetic import Balls, working_precision
from numeric.core.precision import Precision
from numeric.model.model import Model
from numeric.scalar.envelopes import Envelope, envelopes, upper_envelope
from numeric.scalar.flow import Flow
from numeric.scalar.maps import Psi
from numeric.scalar.orbit import certified_or_estimated, orbit
from numeric.scalar.stepping import Map
from proofs_check.claims.cases import weak_inequality
from proofs_check.claims.examples import NORMAL, shifted
from proofs_check.claims.framework.claim import ClaimFormula, Lines, require
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.evidence import Relation, settle, shown
from proofs_check.claims.framework.strategies import maps
from proofs_check.claims.scalar_maps import (
    any_map,
    certified_hypotheses,
    is_linear,
    map_meanings,
    meeting_hypotheses,
)
from proofs_check.claims.theorems.envelopes import LOWER, SHARPER_UPPER, TWO_SIDED, UPPER
from proofs_check.document import formula, marked
from proofs_check.logic import Reading

Version: TypeAlias = Literal["printed", "corrected"]  # of the recurrence for v_n - u_n
_Part = TypeVar("_Part")

_DIGITS, _MOST_DIGITS = 12, 96
_NEAR, _FAR = 12, 1000
_READ = (1, 2, 3)  # the steps at which the statements as proved are evaluated
_SPARSE = (1, 2, 3, 10, 100)


@lru_cache(maxsize=16)
def _rows(scalar: Map, last: int, precision: Precision) -> Sequence[Envelope]:
    return envelopes(scalar, range(1, last + 1), precision)


def _settled(test: Callable[[_Part, Model | Psi, Precision], Lines]) -> ClaimFormula:
    """Where y_1 is small, an envelope shares many digits with the orbit."""
    return lambda part, model: settle(
        lambda digits: test(part, model, Precision(digits)), _DIGITS, _MOST_DIGITS
    )


def _against_lower(relation: Relation, last: int) -> ClaimFormula:
    def test(version: Version, model: Model | Psi, precision: Precision) -> Lines:
        scalar = meeting_hypotheses(model, concave=True)
        yield certified_hypotheses(scalar)
        linear = is_linear(scalar)
        for row in _rows(scalar, last, precision):
            n, lower = row.n, getattr(row, f"lower_{version}")
            if version == "printed" and row.v and row.u is not None:
                v, u = formula(f"v_{n} ="), formula(f"u_{n} =")
                yield marked("{} {}, {} {}", v, shown(row.v), u, shown(row.u))
            # As u_1 = 0, v_2 - u_2 is psi(y_1). A linear psi is its own tangent.
            y, name, equal = formula(f"y_{n}"), formula(f"v_{n} - u_{n}"), n <= 2 or linear
            yield weak_inequality(y, row.y, relation, name, lower, equality_case=equal)

    return _settled(test)


def _upper(time: ClaimFormula, model: Model | Psi, precision: Precision) -> Lines:
    scalar, ns = meeting_hypotheses(model, concave=False), [*_SPARSE, _FAR]
    vs = upper_envelope(scalar, [time(n) + 1 for n in ns], precision)
    for n, y, v in zip(ns, orbit(scalar, ns, precision), vs, strict=True):
        yield weak_inequality(
            formula(f"y_{n}"), y, "<=", formula(f"v_{n}"), v, equality_case=n == 1
        )


def _two_sided(step_time: ClaimFormula, model: Model | Psi, precision: Precision) -> Lines:
    """The integral from y_n to y_1 is at most T exactly when the flow is below y_n at time T."""
    scalar = meeting_hypotheses(model, concave=True)

    def compute(ops: Balls, rigorous: bool) -> list[arb]:
        flow, slope = Flow(scalar, ops, rigorous), scalar.slope(ops)
        slopes = [slope(flow(k)) for k in range(1, _SPARSE[-1])]
        require(slopes[0] > 0, marked("$psi'(y_1)$ is 0, so the bound is infinite"))
        later = Flow(scalar, ops, rigorous)
        return [later(1 + sum(map(step_time, slopes[: n - 1]))) for n in _SPARSE]

    ends = certified_or_estimated(compute, precision, 60)
    name = "the point at which the integral reaches the sum"
    for n, y, end in zip(_SPARSE, orbit(scalar, _SPARSE, precision), ends, strict=True):
        yield weak_inequality(formula(f"y_{n}"), y, ">=", name, end, equality_case=n == 1)
    yield from _upper(lambda n: n - 1, model, precision)


def _reading(version: Version, model: Model | Psi) -> Reading:
    scalar = any_map(model)
    rows = _rows(scalar, _NEAR, Precision(_DIGITS))
    v = {row.n: row.v.raw for row in rows if row.v}
    lower = {row.n: x for row in rows if (x := getattr(row, f"lower_{version}"))}

    meanings = map_meanings(scalar)
    with working_precision(128) as ops:
        times = [1 / scalar.slope(ops)(arb(v[n])) for n in _READ]
    meanings |= {
        "y": [row.y.raw for row in rows],
        "v": v.__getitem__,
        "u": lambda n: v[n] - lower[n].raw,
        "S": lambda n: sum(times[: n - 1], arb(0)),
    }
    start = rows[0].y.interval()[0]
    return Reading(meanings, integers=_READ, reals=(start / 3, start / 2))


_QUADRATIC = Psi("y - y^2", "1/4")
_SOME = (_QUADRATIC, Psi("y/(1 + y)", "1/2"), NORMAL)
_EVERY_FAMILY = (
    _QUADRATIC,
    NORMAL,
    Model("beta(1/2,2)", "beta(2,1/2)"),
    shifted("gennorm({},1,3)", "1/4"),
    shifted("expcosh({},1,1)", "1/2"),
    *map(shifted, ("laplace({},1)", "logistic({},1)", "cauchy({},1)")),
)
_SYMBOLS = marked(
    "$T(t)$ is the integral of $1/phi$ from $t$ to $y_1$, so that from $v_(n+1)$ to $v_n$ is 1."
)
_SMOOTH = marked("{} Beyond 0 and $y_1$, $psi$ may be continued by its tangents.", _SYMBOLS)

CLAIMS = Entries(place="Rukhin, Lemma A.2", search=maps(), draws=40)
CLAIMS.proved(
    UPPER,
    covers=("Lemma A.2",),
    summary=marked("The error $y_n$ stays below the upper envelope $v_n$"),
    reading=partial(_reading, "printed"),
    note=marked(
        "{} The paper omits that $psi$ is positive, without which $psi = y - 32 y^3$ from "
        "$y_1 = 1/4$ gives $y_3 = 1/4 > v_3 = 1/12$. Its proof also uses that $psi$ increases, "
        "which is not needed.",
        _SYMBOLS,
    ),
    formula=lambda n: n - 1,
    test=_settled(_upper),
    instances=[*_SOME, Psi("y - 3*y^2", "1/4")],
    kind=marked(f"maps, at some $n <= {_FAR}$"),
)
CLAIMS.refuted(
    "lemma-A.2-lower",
    fault="error",
    covers=("Lemma A.2", "(A.3)"),
    summary=marked("The error $y_n$ stays above the envelope $v_n - u_n$"),
    statement=formula(
        "y_n >= v_n - u_n,  u_1 = 0,  u_(n+1) = u_n psi'(v_n) + v_(n+1) - psi(v_n),  "
        "v_1 = y_1,  integral(1/phi(t), t = v_(n+1)..v_n) = 1"
    ),
    hypotheses=marked(
        "On $(0, y_1]$, $psi$ is positive, concave and increasing, and $phi(y) = y - psi(y)$ "
        "is positive, increasing and differentiable."
    ),
    note=marked(
        "The induction passes from $psi(v_n - u_n)$ to the tangent at $v_n$ in (A.3), for "
        "which $psi$ must lie above its tangent. A concave $psi$ lies below it. The printed "
        "$v_n - u_n$ is in fact a sharper upper envelope: see lemma-A.2-sharper-upper."
    ),
    formula="printed",
    test=_against_lower(">=", _NEAR),
    instances=[_QUADRATIC, NORMAL],
    kind=marked(f"maps, $n <= {_NEAR}$"),
)
CLAIMS.corrected(
    proof=LOWER,
    summary=marked("$v_n - u_n$ is below $y_n$ if $psi'$ is taken lower down"),
    reading=partial(_reading, "corrected"),
    note=_SMOOTH,
    formula="corrected",
    test=_against_lower(">=", _FAR),
    instances=_EVERY_FAMILY,
    kind=marked(f"every family that meets the hypotheses, all $n <= {_FAR}$"),
    draws=20,
)
CLAIMS.proved(
    SHARPER_UPPER,
    summary="The printed lower envelope is an upper one",
    reading=partial(_reading, "printed"),
    note=_SMOOTH,
    formula="printed",
    test=_against_lower("<=", _NEAR),
    instances=_SOME,
    kind=marked(f"maps, $n <= {_NEAR}$"),
)
CLAIMS.proved(
    TWO_SIDED,
    summary=marked("The integral of $1/phi$ nearly counts the steps"),
    reading=partial(_reading, "corrected"),
    note=marked(
        "{} $S_n$ is the sum of $1/psi'(v_k)$ over $k < n$, which is infinite if "
        "$psi'(y_1) = 0$. Where $psi'(0) = 1$ it is $n + o(n)$.",
        _SMOOTH,
    ),
    formula=lambda slope: 1 / slope,
    test=_settled(_two_sided),
    instances=_SOME,
    kind=marked(f"maps, at some $n <= {_SPARSE[-1]}$"),
    draws=20,
)
