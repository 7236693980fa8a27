"""Verdicts from evidence, on claims whose truth is plain."""

from fractions import Fraction

import pytest
from flint import arb, fmpq
from hypothesis import strategies as st

from numeric.core.arithmetic import working_precision
from numeric.core.errors import InputError, Undecided
from numeric.core.value import Accuracy, Value
from proofs_check import Model, iterate
from proofs_check.claims.framework.claim import Claim, check, relate, require
from proofs_check.claims.framework.evidence import every, plain, settle
from proofs_check.claims.framework.judge import judge

THIRD = Fraction(1, 3)


def ball(middle, radius):
    with working_precision(300):
        return Value(arb(fmpq(*middle.as_integer_ratio())) + arb(0, radius), Accuracy.CERTIFIED)


@pytest.mark.parametrize(
    ("left", "right", "answers"),
    [  # to <, <=, ==, !=, >=, >
        (THIRD, THIRD, "FTTFTF"),
        (THIRD, THIRD + Fraction(1, 10**500), "TTFTFF"),
        (ball(THIRD, 1e-80), THIRD - Fraction(1, 10**70), "FFFTTT"),
        (ball(THIRD, 1e-30), THIRD, "??T???"),
        (ball(THIRD, 1e-3), THIRD, "??????"),
        (ball(Fraction(1, 10**40), 1e-30), Fraction(2, 10**40), "??????"),
        (ball(Fraction(0), 1e-30), 0, "??T???"),
        (ball(Fraction(1, 10**20), 1e-19), 0, "??T???"),
        (ball(Fraction(1, 10**20), 1e-30), 0, "FFFTTT"),
        (arb((1, -20), (1, -20)), 0, "F???T?"),
        (arb.nan(), 0, "??????"),
    ],
)
def test_a_comparison_says_only_what_is_certain(left, right, answers):
    found = (relate("", left, r, "", right).holds for r in ("<", "<=", "==", "!=", ">=", ">"))
    assert "".join({True: "T", False: "F", None: "?"}[holds] for holds in found) == answers


def test_a_line_shows_enough_digits_to_tell_the_sides_apart():
    line = plain(relate("", ball(THIRD, 1e-60), "==", "", THIRD + Fraction(1, 10**30)).line)
    left, right = map(Fraction, line.split(" < "))
    assert left < right


def ramanujan(digits):
    """exp(pi sqrt(163)), which is 7.5e-13 below the integer: they share 29 digits."""
    with working_precision(int(3.33 * digits) + 12):
        return (arb.pi() * arb(163).sqrt()).exp()


def test_an_equality_by_overlap_says_how_far_it_was_seen_and_is_no_certificate():
    outcome = relate("", ball(THIRD, 1e-30), "==", "", THIRD)
    assert (outcome.agreement, outcome.accuracy) == (29, Accuracy.ESTIMATED)
    assert plain(outcome.line).endswith("agrees with 1/3 to 29 digits")
    small = relate("", ball(Fraction(1, 10**20), 1e-19), "==", "", 0)
    assert plain(small.line).endswith("agrees with 0 to 18 decimal places")
    assert relate("", THIRD, "==", "", THIRD).agreement is None


def test_more_digits_refute_a_near_equality():
    def equality(digits, needed):
        return relate("", ramanujan(digits), "==", "", 262537412640768744, digits=needed)

    assert [equality(20, needed).holds for needed in (12, 50)] == [True, None]
    assert settle(lambda digits: equality(digits, 50))[-1].holds is False


@pytest.mark.parametrize(
    ("mean", "n", "left", "relation"), [(20, 1, "rho", "<="), (1, 10**30, "risk", ">=")]
)
def test_a_false_inequality_is_unsettled_by_overlap_and_refuted_by_more_digits(
    mean, n, left, relation
):
    def evidence(digits):
        model = Model(f"normal(-{mean},1)", f"normal({mean},1)")
        old, new = (getattr(row, left) for row in iterate(model, [n, n + 1], digits=digits).rows)
        return relate("later", new, relation, "earlier", old)

    def verdict(test):
        return judge(Claim(id="x", test=lambda *_: test(), instances=[1])).verdict

    assert verdict(lambda: evidence(15)) == "undecided"
    assert verdict(lambda: settle(evidence)) == "refuted"


def test_settling_stops_at_its_limit():
    asked = []

    def evidence(digits):
        asked.append(digits)
        raise Undecided("too close")

    assert [outcome.holds for outcome in settle(evidence, most=100)] == [None]
    assert asked == [15, 30, 60, 100]


@pytest.mark.parametrize("relation", ["<=", "==", "!="])
def test_every_hides_only_what_is_certain(relation):
    wide = ball(THIRD, 1e-3)
    rows = [("", wide, "", wide), ("", 1, "", 1 + (relation == "!="))]
    assert [outcome.holds for outcome in every(relation, rows)] == [None, True]
    estimates = every("<", [("", 0.5, "", 1), ("", 0, "", 1)])
    assert Accuracy.ESTIMATED in [outcome.accuracy for outcome in estimates]


def raising(error):
    raise error


EVIDENCE = {
    "true": lambda: [relate("", 1, "<", "", 2)],
    "false": lambda: [relate("", 1, "<", "", 2), relate("", 2, "<", "", 1)],
    "float false": lambda: [relate("", 2.0, "<", "", 1)],
    "float true": lambda: [relate("", 0.5, "<", "", 1)],
    "overlap": lambda: [relate("", ramanujan(20), "==", "", 262537412640768744)],
    "open": lambda: [check(True, "yes"), check(None, "perhaps")],
    "words": lambda: ["nothing but words"],
    "unmet": lambda: require(False, "too small"),
    "hard": lambda: raising(Undecided("too close")),
}
HOLDING = ("true", "float true", "overlap")


@pytest.mark.parametrize(
    ("proof", "instances", "verdict"),
    [
        (None, ["true", "unmet", "hard"], "supported"),
        (None, ["float true"], "supported"),
        (None, ["true", "false"], "refuted"),
        (None, ["true", "float false"], "undecided"),
        (None, ["open", "words", "unmet", "hard"], "undecided"),
        (None, [], "undecided"),
        *((proof, ["true"], "supported") for proof in HOLDING),  # only the kernel proves
        ("true", ["false"], "refuted"),
        ("true", ["float false"], "undecided"),
        *((proof, ["true"], "undecided") for proof in EVIDENCE if proof not in HOLDING),
    ],
)
@pytest.mark.parametrize("expected", ["proved", "refuted"])
def test_the_verdict_follows_from_the_evidence_alone(proof, instances, verdict, expected):
    claim = Claim(
        id="x",
        expected=expected,
        proof=proof and (lambda _: EVIDENCE[proof]()),
        proved_for="all",
        test=lambda _, name: EVIDENCE[name](),
        instances=instances,
    )
    assert judge(claim).verdict == verdict


def small_if_even(bound, k):
    require(k % 2 == 0, "it is odd")
    return relate("k", k, "<", "", bound)


EVEN = Claim(id="even", formula=41, test=small_if_even, instances=[90], search=st.integers(0, 60))


def test_the_search_shrinks_and_leaves_out_the_listed_instances():
    assert [t.instance for t in judge(EVEN, search=True).counterexamples] == ["42"]
    finding = judge(EVEN.with_formula(80), search=True)
    assert finding.verdict == "supported"
    assert (finding.search.draws, finding.search.met, finding.held) == (61, 31, 31)


def test_the_search_depends_on_its_seed_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, again, *others = (
        judge(EVEN, search=True, seed=seed).search.draws for seed in (0, *range(8))
    )
    assert first == again
    assert set(others) != {first}
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("fields", [{}, {"proof": print}, {"test": print, "expected": "undecided"}])
def test_an_incomplete_claim_is_refused(fields):
    with pytest.raises(InputError):
        Claim(id="x", **fields)
