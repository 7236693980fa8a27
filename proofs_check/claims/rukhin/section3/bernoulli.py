"""The Bernoulli example: the rule under (3.12), and when it stops."""

from dataclasses import dataclass
from typing import Any

import sympy

from numeric.bounds.formulas import Matrix, stopping_slacks, weighted
from numeric.core.arithmetic import to_fmpq
from numeric.model.model import Model
from proofs_check.claims.cases import Case, decisions, follow, on_model
from proofs_check.claims.certificates import proved
from proofs_check.claims.framework.claim import Claim, Formula, Lines, check, relate, require
from proofs_check.claims.framework.strategies import family_models, probabilities
from proofs_check.document import Math, marked
from proofs_check.symbolic.positivity import identity

_LONGEST = 200  # steps that are followed


@dataclass(frozen=True)
class Pair:
    """Bernoulli laws with p2 < p1, and their priors; numbers or symbols."""

    p1: Any
    p2: Any
    w1: Any
    w2: Any

    def margins(self, y11: Any, y22: Any) -> tuple[Any, Any, Any, Any]:
        """By how much the rule goes 1 -> 2 on x = 0, 1 -> 1 on 1, 2 -> 2 on 0 and 2 -> 2 on 1."""
        p1, p2, w1, w2 = self.p1, self.p2, self.w1, self.w2
        return (
            w2 * (1 - p2) * (1 - y22) - w1 * (1 - p1) * y11,
            w1 * p1 * y11 - w2 * p2 * (1 - y22),
            w2 * (1 - p2) * y22 - w1 * (1 - p1) * (1 - y11),
            w2 * p2 * y22 - w1 * p1 * (1 - y11),
        )

    def slack(self, n: Any) -> Any:
        """The right side of (3.12), less its left side."""
        return self.margins(*_all_ones(self, n))[0]


def _all_ones(pair: Pair, n: Any) -> tuple[Any, Any]:
    """y_11 and y_22 of the rule that decides 1 only if every observation is 1."""
    return pair.p1**n, 1 - pair.p2**n


def _settles(pair: Pair, n: Any) -> Any:
    return pair.w2 * pair.p2 * (1 - pair.p2**n) - pair.w1 * pair.p1 * (1 - pair.p1**n)


def _pair(case: Case) -> tuple[Pair, list[int]]:
    """The model in the paper's order, and that order."""
    rows = case.model.probabilities() or ()
    require(len(rows) == 2 and len(rows[0]) == 2, "it is not a Bernoulli pair")
    case.require_bounded()
    first, second = order = sorted((0, 1), key=lambda k: -rows[k][1])
    pair = Pair(to_fmpq(rows[first][1]), to_fmpq(rows[second][1]), case.w[first], case.w[second])
    favoured = pair.w1 * pair.p1 > pair.w2 * pair.p2
    require(favoured and pair.slack(0) > 0, "the priors settle the first decision, or tie it")
    return pair, order


def _last(pair: Pair) -> int:
    """The last n at which (3.12) holds, as far as it is followed; it holds at 0."""
    return next((n for n in range(_LONGEST) if pair.slack(n + 1) < 0), _LONGEST)


@on_model
def _under_condition(state_at: Formula, case: Case) -> Lines:
    pair, order = _pair(case)
    require(last := _last(pair), marked("(3.12) fails at $n = 1$"))
    for state in follow(case.model, last):
        for name, k, expected in zip(("y_11", "y_22"), order, state_at(pair, state.n), strict=True):
            yield relate(f"{name}({state.n})", state.matrix[k][k], "==", "the formula", expected)


_SYMBOLS = Pair(*sympy.symbols("p_1 p_2 w_1 w_2", positive=True))
_N = sympy.Symbol("n", integer=True, nonnegative=True)


def _prove_induction(state_at: Formula) -> Lines:
    pair = _SYMBOLS
    p1, p2, w1 = pair.p1, pair.p2, pair.w1
    (y11, y22), following = state_at(pair, _N), state_at(pair, _N + 1)
    g, h, v, u = pair.margins(y11, y22)
    next_g, next_h, _, next_u = pair.margins(*following)
    yield (
        marked(
            "The rule goes from 1 to 2 on $x = 0$ if $g >= 0$, which is (3.12); it keeps 1 on "
            "$x = 1$ if $h > 0$, and keeps 2 on $x = 0$ and $x = 1$ if $v$, $u >= 0$. Before "
            "$n = 1$, $h > 0$ and $u = 0$."
        )
    )
    yield from proved(
        identity("y_11(0)", state_at(pair, 0)[0], 1),
        identity("y_22(0)", state_at(pair, 0)[1], 0),
        identity(
            marked("$p_2 g(n) - g(n+1)$"), p2 * g - next_g, w1 * (1 - p1) * (p1 - p2) * p1**_N
        ),
        identity(marked("$h(n+1) - p_2 h(n)$"), next_h - p2 * h, w1 * p1 * (p1 - p2) * p1**_N),
        identity(marked("$u(n+1) - u(n) - g(n+1)$"), next_u - u - next_g, 0),
        identity(marked("$p_2 v - q_2 u$"), p2 * v - (1 - p2) * u, w1 * (p1 - p2) * (1 - p1**_N)),
    )
    yield marked(
        "So (3.12) at $n$ gives all four signs at every earlier step, and each such step gives"
    )
    yield from proved(
        identity("y_11(n+1)", following[0], p1 * y11),
        identity(marked("$1 - y_22(n+1)$"), 1 - following[1], p2 * (1 - y22)),
    )


@on_model
def _at_first_failure(settles: Formula, case: Case) -> Lines:
    pair, _ = _pair(case)
    last = _last(pair)
    require(last < _LONGEST, f"(3.12) is not seen to fail within {_LONGEST} steps")
    require(pair.slack(last) != 0, marked("there is a tie at $n =$ {}", f"{last + 1}"))
    state, following = follow(case.model, last + 2)[-2:]
    yield marked("(3.12) first fails at $n =$ {}", f"{state.n}")
    stops = settles(pair, state.n) >= 0
    yield relate(
        f"rho_{following.n}", following.rho, "==" if stops else ">", f"rho_{state.n}", state.rho
    )
    inside = case.stopped(decisions(state))
    yield check(
        inside == stops,
        marked("$Y$ is then {} the stopping set", f"{('in' if inside else 'outside')}"),
    )


def _prove_stopping(settles: Formula) -> Lines:
    pair = _SYMBOLS
    p1, p2, w1, w2 = pair.p1, pair.p2, pair.w1, pair.w2
    y11, y22 = _all_ones(pair, _N)
    b: Matrix = [[1, (1 - p1) / (1 - p2)], [p2 / p1, 1]]
    first, second = stopping_slacks(weighted(b, [w1, w2]), [[y11, 1 - y11], [1 - y22, y22]])
    yield marked(
        "$Y$ is still as in eq-3.12. Of the two conditions for the set, one is that (3.12) fails:"
    )
    yield from proved(
        identity(marked("$w_2 q_2 (a_12 y_11 - y_21)$"), w2 * (1 - p2) * first, -pair.slack(_N)),
        identity(marked("$w_1 p_1 (a_21 y_22 - y_12)$"), w1 * p1 * second, settles(pair, _N)),
    )


def _bernoulli(p1: str, p2: str, prior: str | None = None) -> Model:
    return Model(f"bernoulli({p1})", f"bernoulli({p2})", prior=prior)


_HYPOTHESES = marked(
    "Bernoulli laws with $p_2 < p_1$, $q_i = 1 - p_i$, and $b_21 < w_1/w_2 < 1/b_12$."
)
_FIRST = marked(
    "{} $n$ is the first step at which (3.12) fails, and no tie has arisen.", _HYPOTHESES
)
_PAIRS = [_bernoulli("3/5", "1/2"), _bernoulli("2/3", "1/5", "2/5,3/5"), _bernoulli("9/10", "4/5")]
_SEARCH = family_models("bernoulli({})", probabilities())

CLAIMS = [
    Claim(
        id="eq-3.12",
        summary="Under (3.12), only a run of ones decides 1",
        place="Rukhin, (3.12)",
        covers=("(3.12)",),
        statement=Math(
            "y_11(n) = p_1^n and y_22(n) = 1 - p_2^n",
            r"y_{11}(n) = p_1^n, \quad y_{22}(n) = 1 - p_2^n",
        ),
        hypotheses=marked("{} (3.12): $w_1 q_1 p_1^n <= w_2 q_2 p_2^n$.", _HYPOTHESES),
        expected="supported",
        formula=_all_ones,
        proof=_prove_induction,
        proved_for="every n, and all such pairs",
        test=_under_condition,
        instances=_PAIRS,
        kind="Bernoulli pairs",
        search=_SEARCH,
    ),
    Claim(
        id="bernoulli-stopping-time",
        summary="The rule stops as soon as (3.12) fails",
        place="Rukhin, after (3.12)",
        statement=Math("Y(n) lies in the stopping set", r"Y(n) \in \mathcal{Y}"),
        hypotheses=_FIRST,
        expected="refuted",
        fault="error",
        correction="bernoulli-stopping-time-corrected",
        note="A decision for 1 is then final, but one for 2 may not be. The set need never be "
        "reached: take 2/3 against 1/5, with priors 2/5 and 3/5.",
        formula=lambda pair, n: -pair.slack(n),
        test=_at_first_failure,
        instances=_PAIRS,
        kind="Bernoulli pairs",
        search=_SEARCH,
    ),
    Claim(
        id="bernoulli-stopping-time-corrected",
        summary="It stops then only under a second condition",
        place="Rukhin, after (3.12)",
        statement=Math(
            "Y(n) lies in the stopping set iff w_1 p_1 (1 - p_1^n) <= w_2 p_2 (1 - p_2^n)",
            r"Y(n) \in \mathcal{Y} \iff w_1 p_1 (1 - p_1^n) \le w_2 p_2 (1 - p_2^n)",
        ),
        hypotheses=_FIRST,
        expected="supported",
        formula=_settles,
        proof=_prove_stopping,
        proved_for="every n, and all such pairs",
        test=_at_first_failure,
        instances=_PAIRS,
        kind="Bernoulli pairs",
        search=_SEARCH,
    ),
]
