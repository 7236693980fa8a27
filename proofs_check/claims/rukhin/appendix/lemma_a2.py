"""Lemma A.2: envelopes for the orbit of psi, from the differential equation v' = -phi(v)."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Literal, TypeAlias

import sympy

from numeric.core.arithmetic import Balls, Number
from numeric.core.precision import Precision
from numeric.model.model import Model
from numeric.scalar.envelopes import Envelope, _Recurrence, envelopes, upper_envelope
from numeric.scalar.flow import Flow
from numeric.scalar.maps import Psi
from numeric.scalar.orbit import certified_or_estimated, orbit
from numeric.scalar.stepping import Map
from proofs_check.claims.cases import weak_inequality
from proofs_check.claims.certificates import proved
from proofs_check.claims.examples import NORMAL, shifted
from proofs_check.claims.framework.claim import Claim, Formula, Lines, require
from proofs_check.claims.framework.evidence import Relation, settle, shown
from proofs_check.claims.framework.strategies import maps
from proofs_check.claims.scalar_maps import certified_hypotheses, is_linear, meeting_hypotheses
from proofs_check.document import Math, marked, prose
from proofs_check.symbolic.positivity import Cone, identity

Form: TypeAlias = Literal["printed", "corrected"]  # of the recurrence for v_n - u_n

_DIGITS, _MOST_DIGITS = 12, 96
_NEAR, _FAR = 12, 1000
_SPARSE = (1, 2, 3, 10, 100)


@lru_cache(maxsize=16)
def _rows(scalar: Map, last: int, precision: Precision) -> Sequence[Envelope]:
    return envelopes(scalar, range(1, last + 1), precision)


def _settled(test: Callable[[Any, Model | Psi, Precision], Lines]) -> Formula:
    """Where y_1 is small, an envelope shares many digits with the orbit."""
    return lambda formula, model: settle(
        lambda digits: test(formula, model, Precision(digits)), _DIGITS, _MOST_DIGITS
    )


def _against_lower(relation: Relation, last: int) -> Formula:
    def test(form: Form, model: Model | Psi, precision: Precision) -> Lines:
        scalar = meeting_hypotheses(model, concave=True)
        yield certified_hypotheses(scalar)
        linear = is_linear(scalar)
        for row in _rows(scalar, last, precision):
            n, lower = row.n, getattr(row, f"lower_{form}")
            if form == "printed" and row.v and row.u is not None:
                yield prose(
                    marked("v_{} $=$ ", f"{n}"),
                    shown(row.v),
                    marked(", u_{} $=$ ", f"{n}"),
                    shown(row.u),
                )
            # As u_1 = 0, v_2 - u_2 is psi(y_1). A linear psi is its own tangent.
            yield weak_inequality(
                f"y_{n}", row.y, relation, f"v_{n} - u_{n}", lower, equality_case=n <= 2 or linear
            )

    return _settled(test)


def _upper(time: Formula, model: Model | Psi, precision: Precision) -> Lines:
    scalar, ns = meeting_hypotheses(model, concave=False), [*_SPARSE, _FAR]
    vs = upper_envelope(scalar, [time(n) + 1 for n in ns], precision)
    for n, y, v in zip(ns, orbit(scalar, ns, precision), vs, strict=True):
        yield weak_inequality(f"y_{n}", y, "<=", f"v_{n}", v, equality_case=n == 1)


def _two_sided(step_time: Formula, model: Model | Psi, precision: Precision) -> Lines:
    """The integral from y_n to y_1 is at most T exactly when the flow is below y_n at time T."""
    scalar = meeting_hypotheses(model, concave=True)

    def compute(ops: Balls, rigorous: bool) -> list[Number]:
        flow, slope = Flow(scalar, ops, rigorous), scalar.slope(ops)
        slopes = [slope(flow(k)) for k in range(1, _SPARSE[-1])]
        require(slopes[0] > 0, marked("$psi'(y_1)$ is 0, so the bound is infinite"))
        later = Flow(scalar, ops, rigorous)
        return [later(1 + sum(map(step_time, slopes[: n - 1]))) for n in _SPARSE]

    ends = certified_or_estimated(compute, precision, 60)
    name = "the point at which the integral reaches the sum"
    for n, y, end in zip(_SPARSE, orbit(scalar, _SPARSE, precision), ends, strict=True):
        yield weak_inequality(f"y_{n}", y, ">=", name, end, equality_case=n == 1)
    yield from _upper(lambda n: n - 1, model, precision)


_PSI, _SLOPE, _PHI = map(sympy.Function, ("psi", "psi'", "phi"))
_RECURRENCE = _Recurrence(_PSI, _SLOPE, lambda: _SLOPE(0))
_Y, _V, _W = sympy.symbols("y v w", positive=True)


def _prove_upper(time: Formula) -> Lines:
    yield (
        marked(
            "Let $T(y)$ be the integral of $1/phi$ from $y$ to $y_1$. It decreases, and $v_n$ "
            "solves $T(v_n) = n - 1$. So it is enough that a step of $psi$ adds at least 1 to "
            "$T$."
        )
    )
    n, s, t = sympy.symbols("n s t", positive=True)
    excess = sympy.Integral(1 / _PHI(t), (t, _Y - s, _Y)) - s / _PHI(_Y)
    cone = Cone()
    here, there = cone.positive("phi_y", _PHI(_Y)), cone.positive("phi_s", _PHI(_Y - s))
    rise = cone.nonnegative("d", _PHI(_Y) - _PHI(_Y - s))
    yield (
        marked(
            "Let $E(s) = T(y - s) - T(y) - s/phi(y)$, with phi_y $= phi(y)$ and $phi_s = phi(y "
            "- s)$. As $phi$ increases, $d =$ phi_y $- phi_s >= 0$."
        )
    )
    yield from proved(
        identity("E(0)", excess.subs(s, 0).doit(), 0),
        cone.proves("E'(s)", excess.diff(s), ">=", rise / (here * there)),
        identity("T(v_1)", time(1), 0),
        identity(marked("$T(v_(n+1)) - T(v_n)$"), time(n + 1) - time(n), 1),
    )
    yield marked("At $s = phi(y)$, $E(s) >= 0$ says that $T(psi(y)) - T(y) >= 1$.")


def _prove_lower(form: Form) -> Lines:
    yield (
        marked(
            "Suppose $y >= w$, where $w = v - u$, and let $l = max(w$, 0). Then $a = psi(y) - "
            "psi(l) >= 0$, as $psi$ increases; $c = psi(l) + psi'(l) (v - l) - psi(v) >= 0$, "
            "as $psi$ is concave; and $s = psi'(l) >= 0$ and $d = l - w >= 0$. With $w'$ for "
            "the next $w$:"
        )
    )
    for case, w, level in (("w > 0", _W, _W), ("w <= 0", sympy.Symbol("w", nonpositive=True), 0)):
        cone = Cone()
        rise = cone.nonnegative("a", _PSI(_Y) - _PSI(level))
        bend = cone.nonnegative("c", _PSI(level) + _SLOPE(level) * (_V - level) - _PSI(_V))
        lift = cone.nonnegative("s", _SLOPE(level)) * cone.nonnegative("d", level - w)
        gap = _PSI(_Y) - getattr(_RECURRENCE, form)(_V, _PSI(_V), w)
        yield from proved(cone.proves(f"for {case}, psi(y) - w'", gap, ">=", rise + bend + lift))


def _prove_sharper(form: Form) -> Lines:
    yield (
        marked(
            "Suppose $y <= w$, where $w = v - u$. Then $d = w - y >= 0$; $s = psi'(v) >= 0$; "
            "and $c = psi(v) + psi'(v) (y - v) - psi(y) >= 0$, as $psi$ is concave. With $w'$ "
            "for the next $w$:"
        )
    )
    cone = Cone()
    bend = cone.nonnegative("c", _PSI(_V) + _SLOPE(_V) * (_Y - _V) - _PSI(_Y))
    lift = cone.nonnegative("s", _SLOPE(_V)) * cone.nonnegative("d", _W - _Y)
    gap = getattr(_RECURRENCE, form)(_V, _PSI(_V), _W) - _PSI(_Y)
    yield from proved(cone.proves("w' - psi(y)", gap, ">=", bend + lift))


def _prove_two_sided(step_time: Formula) -> Lines:
    yield (
        marked(
            "The lower bound is lemma-A.2-upper. A step from $y$ has length $f = phi(y)$, and "
            "on it $phi$ is at least $g = phi(psi(y))$, so it adds at most $f/g$. As $psi$ is "
            "concave, $c = g - f psi'(y) >= 0$; and as $y <= v$, $d = psi'(y) - s >= 0$, where "
            "$s = psi'(v)$."
        )
    )
    cone = Cone()
    length, least, slope = map(cone.positive, "fgs")
    bend = cone.nonnegative("c", least - length * _SLOPE(_Y))
    drop = cone.nonnegative("d", _SLOPE(_Y) - slope)
    certificate = (bend + length * drop) / (slope * least)
    gap = step_time(slope) - length / least
    yield from proved(cone.proves("the term of the sum, less f/g", gap, ">=", certificate))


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
_INCREASING = marked(
    "On $(0, y_1]$, $psi$ is positive, and $phi(y) = y - psi(y)$ is positive, increasing and "
    "differentiable."
)
_CONCAVE = marked("{} There $psi$ is also concave and increasing.", _INCREASING)
_GENERAL = "every psi that meets the hypotheses, and every n, by induction"
_V_TEXT = "v_1 = y_1, integral from v_(n+1) to v_n of dt/phi(t) = 1"
_V_LATEX = r"v_1 = y_1,\ \int_{v_{n+1}}^{v_n} \frac{dt}{\varphi(t)} = 1"


def _statement(sign: str, latex_sign: str, point: str = "v_n") -> Math:
    latex_point = point.replace("max", r"\max")
    return Math(
        f"y_n {sign} v_n - u_n, where u_1 = 0, u_(n+1) = u_n psi'({point}) + v_(n+1) - psi(v_n), "
        + _V_TEXT,
        rf"y_n {latex_sign} v_n - u_n,\quad u_1 = 0,\ "
        rf"u_{{n+1}} = u_n \psi'({latex_point}) + v_{{n+1}} - \psi(v_n),\ {_V_LATEX}",
    )


CLAIMS = [
    Claim(
        id="lemma-A.2-upper",
        place="Rukhin, Lemma A.2",
        covers=("Lemma A.2",),
        summary=marked("The error $y_n$ stays below the upper envelope $v_n$"),
        statement=Math(f"y_n <= v_n, where {_V_TEXT}", rf"y_n \le v_n,\quad {_V_LATEX}"),
        hypotheses=_INCREASING,
        expected="supported",
        note=marked(
            "The paper omits $psi > 0$, without which $psi = y - 32 y^3$ from $y_1 = 1/4$ "
            "gives $y_3 = 1/4 > v_3 = 1/12$. Its proof also uses that $psi$ increases, "
            "which is not needed."
        ),
        formula=lambda n: n - 1,
        proof=_prove_upper,
        proved_for=_GENERAL,
        test=_settled(_upper),
        instances=[*_SOME, Psi("y - 3*y^2", "1/4")],
        kind=f"maps, at some n <= {_FAR}",
        search=maps(),
        draws=40,
    ),
    Claim(
        id="lemma-A.2-lower",
        place="Rukhin, Lemma A.2",
        covers=("Lemma A.2", "(A.3)"),
        summary=marked("The error $y_n$ stays above the envelope $v_n - u_n$"),
        statement=_statement(">=", r"\ge"),
        hypotheses=_CONCAVE,
        expected="refuted",
        fault="error",
        correction="lemma-A.2-lower-corrected",
        note=marked(
            "A concave $psi$ lies below its tangent, and the proof needs it to lie above. "
            "The printed $v_n - u_n$ is in fact a sharper upper envelope: see "
            "lemma-A.2-sharper-upper."
        ),
        formula="printed",
        test=_against_lower(">=", _NEAR),
        instances=[_QUADRATIC, NORMAL],
        kind=f"maps, n <= {_NEAR}",
        search=maps(),
        draws=40,
    ),
    Claim(
        id="lemma-A.2-lower-corrected",
        place="Rukhin, Lemma A.2",
        summary=marked("$v_n - u_n$ is below $y_n$ if $psi'$ is taken lower down"),
        statement=_statement(">=", r"\ge", "max(v_n - u_n, 0)"),
        hypotheses=_CONCAVE,
        expected="supported",
        formula="corrected",
        proof=_prove_lower,
        proved_for=_GENERAL,
        test=_against_lower(">=", _FAR),
        instances=_EVERY_FAMILY,
        kind=f"every family that meets the hypotheses, all n <= {_FAR}",
        search=maps(),
        draws=20,
    ),
    Claim(
        id="lemma-A.2-sharper-upper",
        place="Rukhin, Lemma A.2",
        summary="The printed lower envelope is an upper one",
        statement=_statement("<=", r"\le"),
        hypotheses=_CONCAVE,
        expected="supported",
        formula="printed",
        proof=_prove_sharper,
        proved_for=_GENERAL,
        test=_against_lower("<=", _NEAR),
        instances=_SOME,
        kind=f"maps, n <= {_NEAR}",
        search=maps(),
        draws=40,
    ),
    Claim(
        id="lemma-A.2-two-sided",
        place="Rukhin, Lemma A.2",
        summary=marked("The integral of $1/phi$ nearly counts the steps"),
        statement=Math(
            "n - 1 <= integral from y_n to y_1 of dt/phi(t) <= sum over k < n of 1/psi'(v_k)",
            r"n - 1 \le \int_{y_n}^{y_1} \frac{dt}{\varphi(t)} \le \sum_{k<n} \frac{1}{\psi'(v_k)}",
        ),
        hypotheses=_CONCAVE,
        expected="supported",
        note=marked(
            "Where $psi'(0) = 1$ the sum is $n + o(n)$, which is what the rates of Section 2 need."
        ),
        formula=lambda slope: 1 / slope,
        proof=_prove_two_sided,
        proved_for=_GENERAL,
        test=_settled(_two_sided),
        instances=_SOME,
        kind=f"maps, at some n <= {_SPARSE[-1]}",
        search=maps(),
        draws=20,
    ),
]
