"""The Bernoulli example: the rule under (3.12), and when it stops."""

from dataclasses import dataclass

from flint import fmpq

from numeric.core.arithmetic import to_fmpq
from numeric.model.model import Model
from proofs_check.claims.cases import ModelCase, alphabet, case_of, decisions, follow, on_model
from proofs_check.claims.framework.claim import ClaimFormula, Lines, check, relate, require
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.strategies import family_models, probabilities
from proofs_check.claims.readings import rule_reading
from proofs_check.claims.theorems.bernoulli import STOPPING_TIME, UNDER_CONDITION
from proofs_check.document import formula, marked
from proofs_check.logic import Reading
from proofs_check.logic.evaluation import Meanings

_LONGEST = 200  # steps that are followed


@dataclass(frozen=True)
class Pair:
    """Bernoulli laws with p2 < p1, and their priors."""

    p1: fmpq
    p2: fmpq
    w1: fmpq
    w2: fmpq

    def slack(self, n: int) -> fmpq:
        """The right side of (3.12), less its left side."""
        return self.w2 * (1 - self.p2) * self.p2**n - self.w1 * (1 - self.p1) * self.p1**n


def _all_ones(pair: Pair, n: int) -> tuple[fmpq, fmpq]:
    """y_11 and y_22 of the rule that decides 1 only if every observation is 1."""
    return pair.p1**n, 1 - pair.p2**n


def _settles(pair: Pair, n: int) -> fmpq:
    return pair.w2 * pair.p2 * (1 - pair.p2**n) - pair.w1 * pair.p1 * (1 - pair.p1**n)


def _pair(case: ModelCase) -> tuple[Pair, list[int]]:
    """The model in the paper's order, and that order."""
    rows = case.model.probabilities() or ()
    require(len(rows) == 2 and len(rows[0]) == 2, "it is not a Bernoulli pair")
    case.require_bounded()
    order = sorted((0, 1), key=lambda k: -rows[k][1])
    pair = Pair(
        *(to_fmpq(rows[k][1]) for k in order), *(to_fmpq(case.model.priors[k]) for k in order)
    )
    favoured = pair.w1 * pair.p1 > pair.w2 * pair.p2
    require(favoured and pair.slack(0) > 0, "the priors settle the first decision, or tie it")
    return pair, order


def _last(pair: Pair) -> int:
    """The last n at which (3.12) holds, as far as it is followed; it holds at 0."""
    return next((n for n in range(_LONGEST) if pair.slack(n + 1) < 0), _LONGEST)


@on_model
def _under_condition(state_at: ClaimFormula, case: ModelCase) -> Lines:
    pair, order = _pair(case)
    require(last := _last(pair), marked("(3.12) fails at $n = 1$"))
    for state in follow(case.model, last):
        for name, k, expected in zip(("y_11", "y_22"), order, state_at(pair, state.n), strict=True):
            yield relate(
                formula(f"{name}({state.n})"), state.matrix[k][k], "==", "the formula", expected
            )


@on_model
def _at_first_failure(settles: ClaimFormula, case: ModelCase) -> Lines:
    pair, _ = _pair(case)
    last = _last(pair)
    require(last < _LONGEST, f"(3.12) is not seen to fail within {_LONGEST} steps")
    require(pair.slack(last) != 0, marked("there is a tie at $n =$ {}", f"{last + 1}"))
    state, following = follow(case.model, last + 2)[-2:]
    yield marked("(3.12) first fails at $n =$ {}", f"{state.n}")
    stops = settles(pair, state.n) >= 0
    yield case.change(state, "==" if stops else ">", following)
    inside = case.stopped(decisions(state))
    side = "in" if inside else "outside"
    yield check(inside == stops, marked("$Y$ is then {} the stopping set", side))


def _reading(model: Model, failing: bool) -> Reading:
    """At the last step at which (3.12) holds, or the first at which it fails."""
    pair, (first, second) = _pair(case_of(model))
    labels: Meanings = {"1": first + 1, "2": second + 1, "S": lambda x: x == 2}
    chances = [masses[1] for masses in alphabet(model)]
    return rule_reading(model, labels | {"N": _last(pair) + failing, "s": chances})


def _bernoulli(p1: str, p2: str, prior: str | None = None) -> Model:
    return Model(f"bernoulli({p1})", f"bernoulli({p2})", prior=prior)


_SYMBOLS = marked(
    "Hypothesis $k$ gives a success $S$ the chance $s_k$, which is the paper's $p_k$. The rule is "
    "that of (2.1) and (2.3), with any way of breaking ties."
)
_PAIRS = [_bernoulli("3/5", "1/2"), _bernoulli("2/3", "1/5", "2/5,3/5"), _bernoulli("9/10", "4/5")]

CLAIMS = Entries(
    instances=_PAIRS, kind="Bernoulli pairs", search=family_models("bernoulli({})", probabilities())
)
CLAIMS.proved(
    UNDER_CONDITION,
    summary="Under (3.12), only a run of ones decides 1",
    place="Rukhin, (3.12)",
    covers=("(3.12)",),
    reading=lambda model: _reading(model, failing=False),
    note=_SYMBOLS,
    formula=_all_ones,
    test=_under_condition,
)
CLAIMS.refuted(
    "bernoulli-stopping-time",
    fault="error",
    summary="The rule stops as soon as (3.12) fails",
    place="Rukhin, after (3.12)",
    statement=formula("b_ik w_i y_ii(n) >= w_k y_ki(n) for all i, k"),
    hypotheses=marked(
        "Bernoulli laws with $p_2 < p_1$, and $b_21 < w_1/w_2 < 1/b_12$. (3.12) first fails "
        "at step $n$, and no tie has arisen."
    ),
    note=(
        "The paper gives no proof. The stopping set has two conditions, and the failure of "
        "(3.12) is only the first: a decision for 1 is then final, but one for 2 may not be. "
        "The set need never be reached: take 2/3 against 1/5, with priors 2/5 and 3/5."
    ),
    formula=lambda pair, n: -pair.slack(n),
    test=_at_first_failure,
)
CLAIMS.corrected(
    proof=STOPPING_TIME,
    summary="It stops then only under a second condition",
    reading=lambda model: _reading(model, failing=True),
    note=_SYMBOLS,
    formula=_settles,
)
