"""Lemma A.2: envelopes for the orbit of psi. T is the integral of 1/phi from t to y_1."""

from collections.abc import Sequence
from fractions import Fraction

from proofs_check.claims.theorems.calculus import BELOW_TANGENTS
from proofs_check.claims.theorems.equation_steps import differentiated
from proofs_check.claims.theorems.limits import n, t
from proofs_check.logic import (
    INTEGER,
    REAL,
    Definition,
    Example,
    Operand,
    Proof,
    Reason,
    Setting,
    Symbol,
    Term,
    chain,
    differentiable,
    facts,
    for_all,
    has_slope,
    maximum,
    recursion,
    slope,
    variables,
)
from proofs_check.logic.theorem import ExampleValues

r, s = variables("r s")
psi, T = Symbol("psi", (REAL,)), Symbol("T", (REAL,))
y, v, u, total = (Symbol(name, (INTEGER,)) for name in ("y", "v", "u", "S"))
phi = Definition("phi", [t], t - psi(t))


def _inside(x: Term) -> Term:
    return chain(0, "<", x, "<=", y(1))


def _slope(at: Operand) -> Term:
    return slope(t, psi(t), at)


def _gap(point: Term) -> Term:
    """The recursion for u, with the slope of psi taken at this point."""
    following = u(n + 1) == u(n) * _slope(point) + v(n + 1) - psi(v(n))
    return (u(1) == 0) & for_all(n, n >= 1, following)


_HYPOTHESES = {
    "orbit": (y(1) > 0) & for_all(n, n >= 1, y(n + 1) == psi(y(n))),
    "positive": for_all(t, _inside(t), (psi(t) > 0) & (phi(t) > 0)),
    "phi increases": for_all([s, t], chain(0, "<", s, "<=", t, "<=", y(1)), phi(s) <= phi(t)),
    "integral": (T(y(1)) == 0) & for_all(t, _inside(t), has_slope(t, T(t), -1 / phi(t))),
    "envelope": (v(1) == y(1))
    & for_all(n, n >= 1, _inside(v(n)))
    & for_all(n, n >= 1, T(v(n + 1)) - T(v(n)) == 1),
    "psi increases": for_all(
        t, chain(0, "<=", t, "<=", y(1)), differentiable(t, psi(t)) & (_slope(t) >= 0)
    ),
    "concave": for_all([s, t], chain(0, "<=", s, "<=", t, "<=", y(1)), _slope(t) <= _slope(s)),
}
_CONCAVE = tuple(_HYPOTHESES)
_UPPER = _CONCAVE[:5]
PRINTED_GAP, CORRECTED_GAP = _gap(v(n)), _gap(maximum(v(n) - u(n), 0))


def _example(corrected: bool = False) -> Example:
    """psi(t) = t - t^2 from 1/4, for which v_n = 1/(n + 3)."""

    def envelope(at: Term) -> Term:
        return 1 / (at + 3)

    def reasons(proof: Proof, hypothesis: str) -> Sequence[Reason]:
        if hypothesis == "integral":
            with proof.let(t, assuming=t > 0) as smooth:
                differentiated(proof, t, 1 / t - 4, -1 / (t - (t - t**2)))
            return [smooth]
        if hypothesis == "envelope":
            with proof.let(n, assuming=n >= 1) as steps:
                proof.identity(1 / envelope(n + 1) - 4 - (1 / envelope(n) - 4) == 1)
            return [steps]
        return []

    now = envelope(n)
    rate = slope(t, t - t**2, maximum(now - s, 0) if corrected else now)
    meanings: ExampleValues = {
        psi: lambda t: t - t**2,
        T: lambda t: 1 / t - 4,
        y: lambda at: recursion(Fraction(1, 4), n, s, s - s**2, at),
        v: envelope,
        u: lambda at: recursion(0, n, s, s * rate + envelope(n + 1) - (now - now**2), at),
        total: lambda at: recursion(0, n, s, s + 1 / rate, at),
    }
    return Example(meanings, reasons=reasons)


_theorem = Setting(_HYPOTHESES, [phi], _example()).theorem


@_theorem("the orbit stays in the interval", _UPPER[:2], then=for_all(n, n >= 1, _inside(y(n))))
def ORBIT_INSIDE(proof: Proof) -> None:
    kept = proof.have(for_all(n, n >= 1, _inside(y(n)), _inside(y(n + 1))), "orbit", "positive")
    proof.induction(proof.goal, proof["orbit"][0], kept)


@_theorem(
    "bounds on the integral of 1/phi",
    _UPPER[1:4],
    then=for_all(
        [s, t],
        chain(0, "<", s, "<=", t, "<=", y(1)),
        chain(0, "<=", T(s) - T(t))
        & chain((T(s) - T(t)) * phi(s), "<=", t - s, "<=", (T(s) - T(t)) * phi(t)),
    ),
)
def INTEGRAL_BOUNDS(proof: Proof) -> None:
    smooth, increases = proof["integral"][1], proof["phi increases"]
    with proof.let(s, t, assuming=chain(0, "<", s, "<=", t, "<=", y(1))):
        point, mean = proof.obtain("xi", proof.use(facts.MEAN_VALUE, smooth, f=T, a=s, b=t))
        between = increases(s, point), increases(point, t), proof["positive"](s)
        ordered = proof.have(chain(0, "<", phi(s), "<=", phi(point), "<=", phi(t)), mean, *between)
        exact = (T(s) - T(t)) * phi(point) == t - s
        found = proof.algebra(exact, mean, smooth(point), ordered)
        proof.algebra(proof.goal_at(s, t), found, ordered)


@_theorem(
    "the integral counts at least the steps",
    _UPPER,
    then=for_all(n, n >= 1, chain(T(v(n)), "=", n - 1, "<=", T(y(n)))),
)
def COUNTS_STEPS(proof: Proof) -> None:
    inside, bounds = proof.use(ORBIT_INSIDE), proof.use(INTEGRAL_BOUNDS)
    with proof.let(t, assuming=_inside(t)) as step:
        proof.algebra(T(psi(t)) - T(t) >= 1, bounds(psi(t), t), proof["positive"](t))
    with proof.let(n, assuming=[n >= 1, proof.goal_at(n)]) as kept:
        proof.have(proof.goal_at(n + 1), step, inside, "orbit", proof["envelope"][1](n))
    proof.induction(proof.goal, proof["integral"][0], proof["envelope"][0][0], kept)


@_theorem("lemma-A.2-upper", _UPPER, then=for_all(n, n >= 1, y(n) <= v(n)))
def UPPER(proof: Proof) -> None:
    inside, bounds, counts = map(proof.use, (ORBIT_INSIDE, INTEGRAL_BOUNDS, COUNTS_STEPS))
    with proof.let(n, assuming=n >= 1):
        known = inside(n), proof["envelope"][0][1](n), proof["positive"](y(n)), counts(n)
        proof.algebra(y(n) <= v(n), bounds(v(n), y(n)), *known)


_CLOSED = [chain(0, "<=", x, "<=", y(1)) for x in (t, s)]


@_theorem(
    "psi lies below its tangents",
    _CONCAVE[5:],
    then=for_all([t, s], *_CLOSED, psi(s) <= psi(t) + _slope(t) * (s - t)),
)
def TANGENTS(proof: Proof) -> None:
    proof.use(BELOW_TANGENTS, "psi increases", f=psi, a=0, b=y(1))


@_theorem(
    "lemma-A.2-lower-corrected",
    given={"gap": CORRECTED_GAP},
    then=for_all(n, n >= 1, y(n) >= v(n) - u(n)),
    example=_example(corrected=True),
)
def LOWER(proof: Proof) -> None:
    inside, tangents, rising = proof.use(ORBIT_INSIDE), proof.use(TANGENTS), proof["psi increases"]
    known: Sequence[Reason]
    level = proof.call("l", maximum(v(n) - u(n), 0), n)(n)
    with proof.let(n, assuming=[n >= 1, y(n) >= v(n) - u(n)]) as kept:
        ordered = proof.have(chain(0, "<=", level, "<=", y(n), "<=", y(1)), inside(n))
        higher = proof.have(psi(y(n)) >= psi(level), tangents(y(n), level), rising(y(n)), ordered)
        known = tangents(level, v(n)), rising(level), proof["envelope"][0][1](n), ordered
        bent = proof.have(psi(level) >= psi(v(n)) - u(n) * _slope(level), *known)
        proof.have(proof.goal_at(n + 1), higher, bent, proof["orbit"][1](n), proof["gap"][1](n))
    proof.induction(proof.goal, proof["envelope"][0][0], proof["gap"][0], kept)


@_theorem(
    "lemma-A.2-sharper-upper",
    given={"gap": PRINTED_GAP},
    then=for_all(n, n >= 1, y(n) <= v(n) - u(n)),
)
def SHARPER_UPPER(proof: Proof) -> None:
    inside, tangents, rising = proof.use(ORBIT_INSIDE), proof.use(TANGENTS), proof["psi increases"]
    with proof.let(n, assuming=[n >= 1, y(n) <= v(n) - u(n)]) as kept:
        known = tangents(v(n), y(n)), rising(v(n)), proof["envelope"][0][1](n), inside(n)
        bent = proof.have(psi(y(n)) <= psi(v(n)) - u(n) * _slope(v(n)), *known)
        proof.have(proof.goal_at(n + 1), bent, proof["orbit"][1](n), proof["gap"][1](n))
    proof.induction(proof.goal, proof["envelope"][0][0], proof["gap"][0], kept)


@_theorem(
    "lemma-A.2-two-sided",
    given={
        "steep": _slope(y(1)) > 0,
        "sum": (total(1) == 0) & for_all(n, n >= 1, total(n + 1) == total(n) + 1 / _slope(v(n))),
    },
    then=for_all(n, n >= 1, chain(n - 1, "<=", T(y(n)), "<=", total(n))),
)
def TWO_SIDED(proof: Proof) -> None:
    inside, bounds, counts = map(proof.use, (ORBIT_INSIDE, INTEGRAL_BOUNDS, COUNTS_STEPS))
    upper, tangents, concave = proof.use(UPPER), proof.use(TANGENTS), proof["concave"]
    known: Sequence[Reason]
    with proof.let(t, r, assuming=chain(0, "<", t, "<=", r, "<=", y(1))) as step:
        positive = proof.have((psi(t) > 0) & (phi(t) > 0), proof["positive"](t))
        slopes = proof.have(chain(0, "<", _slope(r), "<=", _slope(t)), concave, "steep")
        known = tangents(t, psi(t)), positive, slopes
        later = proof.algebra(phi(psi(t)) >= _slope(r) * phi(t), *known)
        proof.algebra(T(psi(t)) - T(t) <= 1 / _slope(r), bounds(psi(t), t), later, positive, slopes)
    with proof.let(n, assuming=[n >= 1, T(y(n)) <= total(n)]) as kept:
        proof.have(T(y(n + 1)) <= total(n + 1), step, inside, upper, "envelope", "orbit", "sum")
    above = proof.induction(for_all(n, n >= 1, T(y(n)) <= total(n)), "integral", "sum", kept)
    proof.have(proof.goal, above, counts)
