from dataclasses import replace
from fractions import Fraction

from proofs_check.claims.theorems import (
    broken_line,
    envelopes,
    flow,
    pair_limits,
    psi_map,
    shifts,
    slow_rates,
)
from proofs_check.claims.theorems.clock import a, p, q
from proofs_check.claims.theorems.limits import f, n, t
from proofs_check.claims.theorems.pair_limits import c
from proofs_check.claims.theorems.symmetric_pair import HALF, F, against, odds, psi, y, z
from proofs_check.logic import (
    all_of,
    chain,
    for_all,
    has_slope,
    log,
    slope,
    tends_at_zero,
    tends_to,
    variables,
)

_WITHIN = chain(variables("a")[0], "<", t, "<", variables("b")[0])
_X, _P = flow.x(n), slow_rates.scale(n)
_V, _U = envelopes.v(n), envelopes.u(n)


def _with(theorem, place, wrong):
    """The true conclusion, but for one of its parts."""
    parts = list(theorem.statement.then.args)
    parts[place] = wrong
    return all_of(*parts)


def _is(formula):
    return tends_to(n, y(n) / formula, 1)


WRONG = {
    "eq-2.4": _with(shifts.SYMMETRY, 0, for_all(z, z > 0, 1 - shifts.F(z) == shifts.H(z))),
    "psi": for_all(n, n >= 1, y(n + 1) == psi(y(n)) + y(n) * F(y(n) / (1 - y(n)))),
    "psi-prime": for_all(t, _WITHIN, has_slope(t, psi(t), F(against) + F(odds))),
    "psi-second": for_all(t, _WITHIN, has_slope(t, slope(t, psi(t)), -f(odds) / (1 - t) ** 2)),
    "psi-concave": _with(
        psi_map.PSI_CONCAVE, 1, for_all(t, _WITHIN, t <= HALF, slope(t, slope(t, psi(t))) >= 0)
    ),
    "first-error": y(1) < Fraction(2, 5),
    "unbounded-limit": _with(pair_limits.UNBOUNDED_LIMIT, 1, tends_to(n, y(n), HALF)),
    "bounded-limit": tends_to(n, y(n), c),
    "bounded-limit-corrected": tends_to(n, y(n), c / (1 - c)),
    "no-exponential-rate": _with(
        pair_limits.NO_EXPONENTIAL_RATE, 1, tends_to(n, y(n + 1) / y(n), HALF)
    ),
    "rate-1": _is((a * (p + 1) * n) ** (-1 / p)),
    "rate-2": _is((a / (n * log(n) ** (q * p + 1))) ** (1 / p)),
    "rate-2-corrected": _is((log(n) ** q / (a * p * n)) ** (1 / p)),
    "rate-3": slow_rates.expansion(
        p > 1, slow_rates.TWO_TERMS, slow_rates.PRINTED_ERROR + _P ** (3 - 2 * p) / log(_P)
    ),
    "rate-3-remainder": slow_rates.expansion(p > 1, slow_rates.TWO_TERMS, slow_rates.PRINTED_ERROR),
    "rate-3-remainder-corrected": slow_rates.expansion(
        p > 1,
        slow_rates.TWO_TERMS + slow_rates.THIRD_TERM,
        slow_rates.PRINTED_ERROR + slow_rates.NEXT_ERROR,
    ),
    "slow-sequence": _with(
        broken_line.BROKEN_LINE,
        0,
        for_all(n, n >= 1, broken_line.v(n + 2) + _V <= 2 * broken_line.v(n + 1)),
    ),
    "slow-sequence-corrected": _with(
        broken_line.BROKEN_LINE, 2, tends_at_zero(t, broken_line.psi(t) / t, HALF)
    ),
    "ode-heuristic": _with(
        flow.FLOW,
        1,
        tends_to(n, flow.z(_X) / (p ** (q - 1) * log(_X) ** (-q / p) * _X ** (-1 / p)), 1),
    ),
    "ode-heuristic-corrected": _with(flow.FLOW, 0, for_all(t, t >= 1, t == flow.T(flow.y(t)))),
    "lemma-A.2-upper": for_all(n, n >= 1, y(n) >= _V),
    "lemma-A.2-lower": replace(
        envelopes.SHARPER_UPPER.statement, then=for_all(n, n >= 1, y(n) >= _V - _U)
    ),
    "lemma-A.2-lower-corrected": for_all(n, n >= 1, y(n) > _V - _U),
    "lemma-A.2-sharper-upper": for_all(n, n >= 1, y(n) <= _V - 2 * _U),
    "lemma-A.2-two-sided": for_all(n, n >= 1, envelopes.T(y(n)) <= n - 1),
}
