"""The verdicts and counterexamples that were worked out on paper, apart from the catalogue."""

import math
import re
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import pytest
import sympy

from numeric.families.base import Continuous
from numeric.model.model import Model
from numeric.model.ratios.layout import layout
from numeric.scalar.maps import Psi
from proofs_check import iterate
from proofs_check.claims.cases import ModelCase
from proofs_check.claims.catalogue import catalogue
from proofs_check.claims.examples import finite, smoothed
from proofs_check.claims.framework.evidence import plain
from proofs_check.claims.framework.judge import judge
from proofs_check.claims.framework.trial import Status, try_instance
from proofs_check.symbolic.rate_formulas import LAMBDA, N, a, c, p, q
from tests.claims.mutants.section_4 import scaled

CLAIMS = catalogue()

HOLD = """
eq-2.3 eq-2.4 psi psi-prime psi-second psi-concave rate-1 rate-2-cosh rate-3 rate-3-normal
rate-3-gennorm lemma-A.1 lemma-A.2-upper cofactors condition-3.2-needed eq-3.6 eq-3.10 eq-3.11
eq-3.12 figures exponential-limit lemma-A.4 eq-4.2 theorem-4.1 experience-theorem-1
experience-continuity experience-theorem-2
"""
# Each with words from the working of its first counterexample.
ERRORS = {
    "bounded-limit": "< c = 0.1353",
    "theorem-2.1": "(3/8, 1/3, 5/16, 3/10,",
    "rate-2": "(171.095, 4614.56, 474804)",
    "rate-3-remainder": "tends to -1/12",
    "lemma-A.1-strict": "rho_2 = 3/4 = rho_1",
    "lemma-A.2-lower": "y_3 = 39/256 < v_3 - u_3 = 61/400",
    "eq-3.1": "b_13 = 1/3 = b_12 b_23",
    "theorem-3.1": "rho_2 = 139/200 > <B^-1 e, w> = 13/20",
    "weights-below-one": "(B^-1 e)_1 = 6/5 > 1",
    "eq-3.4": "rho_2 = 139/200 > the bound = 13/20",
    "eq-3.7": "rho_2 = 139/200 > the bound = 11/16",
    "condition-3.5-remark": "rho_1 = 66/181 < 1 - min w = 126/181",
    "redundant-constraints": "= 76/75 > 1",
    "bernoulli-stopping-time": "rho_3 = 1119/2000 > rho_2 = 111/200",
    "lemma-A.3": "det B = 0",
    "principal-minors": "= -1/243 < 0",
    "elimination-inequality": "a_43 after step 2 = -1/5 < 0",
    "m-matrix": "(B^-1)_13 = 3/28 > 0",
    "eq-4.3": "M = 0.66542",
}
SLIPS = {
    "slow-sequence": "some v_n is then not positive",
    "ode-heuristic": "tends to inf",
    "eq-3.4-equal-priors": "the bound = -1/60",
    "eq-3.8": "7/10 < 1",
    "eq-A.6": "21/25 > det A = 3/4",
    "fisher-information": "= 7.610",
    "experience-estimator": "13/10 > p_1 = 4/5",
}


def test_what_holds_on_paper_is_expected_to_hold():
    assert {CLAIMS[id].expected for id in HOLD.split()} == {"proved", "supported"}


@pytest.mark.parametrize("id", ERRORS | SLIPS)
def test_the_counterexample_is_the_one_worked_by_hand(id):
    claim = CLAIMS[id]
    trial = try_instance(claim, claim.instances[0])
    assert (trial.status, claim.fault) == (Status.FAILS, "slip" if id in SLIPS else "error")
    assert (ERRORS | SLIPS)[id] in trial.text


def test_the_figures_stop_where_they_do_on_paper():
    first, second = (trial.text for trial in judge(CLAIMS["figures"]).trials)
    assert "rho_25 = 0.8530157803" in first
    assert "rho_6 = 1659673/2000000" in second


def test_the_corrected_envelope_reaches_1000_for_every_family_that_meets_the_hypotheses():
    finding = judge(CLAIMS["lemma-A.2-lower-corrected"])
    held = [trial for trial in finding.having(Status.HOLDS) if "y_1000 = " in trial.text]
    names = [
        {t.instance.partition("(")[0] for t in ts} for ts in (held, finding.having(Status.UNMET))
    ]
    assert names == [
        {"psi", "normal", "beta", "gennorm", "expcosh"},
        {"laplace", "logistic", "cauchy"},
    ]
    assert "v_3 - u_3 = 487/3200" in held[0].text


@pytest.mark.parametrize("id", ["renyi-bound", "theorem-4.1"])
def test_the_rows_that_need_the_corrected_exponent_say_so(id):
    assert "corrected (4.3)" in str(CLAIMS[id].summary)


def test_renyis_bound_is_false_with_the_printed_exponent():
    printed = CLAIMS["renyi-bound"].with_formula(CLAIMS["eq-4.3"].formula)
    assert judge(printed, model=Model("exponential(1)", "exponential(2)")).verdict == "refuted"


def test_a_witness_against_redundant_constraints_must_meet_the_strict_triangles():
    trial = try_instance(CLAIMS["redundant-constraints"], finite("111", "122", "212"))
    assert (trial.status, trial.text) == (Status.UNMET, "(3.1) is not strict")


def test_the_upper_envelope_needs_a_positive_psi():
    y = y1 = Fraction(1, 4)
    for _ in range(2):
        y -= 32 * y**3
    assert y == y1
    assert 1 / y1**2 + 64 * 2 == 12**2  # v' = -32 v^3, so v_3 = 1/12
    claim = CLAIMS["lemma-A.2-upper"]
    trial = try_instance(claim, Psi("y - 32*y^3", "1/4"))
    assert trial.status is Status.UNMET
    assert "psi is not positive" in trial.text
    assert "psi(t) > 0" in plain(claim.hypotheses)


def test_the_risk_can_fall_geometrically_without_a_common_support():
    model = Model("density(1-abs(x+1/4),-5/4,3/4)", "density(1-abs(x-1/4),-3/4,5/4)")
    before, after = iterate(model, [100, 101]).rows
    assert float(after.risk / before.risk) == pytest.approx(7 / 8, abs=1e-5)
    claim = CLAIMS["no-exponential-rate"]
    trial = try_instance(claim, model)
    assert (trial.status, trial.text) == (Status.UNMET, "the hypotheses have different supports")
    assert "(common support)" in plain(claim.hypotheses)


@pytest.mark.parametrize("psi", [Psi("y/2", "1/4"), Psi("y - y^3", "1e-6")], ids=str)
def test_an_envelope_that_meets_or_hugs_the_orbit_is_settled(psi):
    assert judge(CLAIMS["lemma-A.2-sharper-upper"], model=psi).verdict == "supported"


def has_no_ties(model):
    """(2.2): no likelihood ratio is constant on an interval."""
    if not (isinstance(model, Model) and isinstance(model.hypotheses[0], Continuous)):
        return False
    pairs = combinations(model.hypotheses, 2)
    return all(stretch.direction for pair in pairs for stretch in layout(*pair).stretches)


# The rest of Section 3's refuted claims assume ratios that (2.2) rules out.
WITH_CONTINUOUS_WITNESS = """
theorem-2.1 eq-3.1 theorem-3.1 weights-below-one eq-3.4 eq-3.4-equal-priors eq-3.7 eq-3.8
redundant-constraints lemma-A.3 principal-minors eq-A.6 elimination-inequality m-matrix
condition-3.5-remark
"""


@pytest.mark.parametrize("id", WITH_CONTINUOUS_WITNESS.split())
def test_a_continuous_model_with_no_ties_refutes_it_too(id):
    assert any(has_no_ties(trial.model) for trial in judge(CLAIMS[id]).counterexamples)


def test_smoothing_keeps_the_ratio_bounds():
    weights = "121", "112", "111", "122"
    assert ModelCase(smoothed(*weights)).b == ModelCase(finite(*weights)).b


FACTOR = sympy.Rational(11, 10)
RIGHT = {id: claim.formula for id, claim in CLAIMS.items()}


def shifted_by(id, term):
    return RIGHT[id]._replace(formula=RIGHT[id].formula + term)


def approach(family, factor):
    right = RIGHT["bounded-limit-corrected"]
    return right._replace(approach={family: right.approach[family] * factor})


def solution(factor):
    right = RIGHT["ode-heuristic-corrected"]
    return right._replace(item_2=right.item_2 * factor)


def constant(id, symbol, factor):
    return RIGHT[id] | {symbol: RIGHT[id][symbol] * factor}


WRONG = {  # by a factor of 1.1, and by a power
    "rate-1": (RIGHT["rate-1"] * FACTOR, RIGHT["rate-1"] ** FACTOR),
    "rate-2-corrected": (
        RIGHT["rate-2-corrected"] * FACTOR,
        RIGHT["rate-2-corrected"] * sympy.log(N),
    ),
    "rate-3": (
        shifted_by("rate-3", sympy.log(FACTOR)),
        shifted_by("rate-3", LAMBDA - LAMBDA**FACTOR),
    ),
    "rate-3-remainder-corrected": (
        shifted_by("rate-3-remainder-corrected", sympy.log(FACTOR)),
        shifted_by("rate-3-remainder-corrected", sympy.log(LAMBDA)),
    ),
    "rate-2-cosh": (constant("rate-2-cosh", a, FACTOR), constant("rate-2-cosh", q, 2)),
    "rate-3-normal": (constant("rate-3-normal", a, FACTOR), constant("rate-3-normal", q, 2)),
    "rate-3-gennorm": (constant("rate-3-gennorm", c, FACTOR), constant("rate-3-gennorm", p, 2)),
    "bounded-limit-corrected": (approach("cauchy", FACTOR), approach("logistic", 1 / N)),
    "ode-heuristic-corrected": (solution(FACTOR), solution(sympy.log(N))),
}


@pytest.mark.parametrize("kind", ["factor", "power"])
@pytest.mark.parametrize("id", WRONG)
def test_the_symbolic_checks_of_a_limit_reject_a_wrong(id, kind):
    claim = CLAIMS[id].with_formula(WRONG[id][kind == "power"])
    if callable(claim.proof):
        assert judge(replace(claim, test=None)).identities.status is not Status.HOLDS
    else:
        tried = (try_instance(claim, instance).status for instance in claim.instances)
        assert any(status is not Status.HOLDS for status in tried)


@pytest.mark.parametrize("id", ["rate-1", "rate-3"])
def test_one_map_refutes_a_rate_that_is_off_by_a_tenth(id):
    claim = CLAIMS[id].with_formula(WRONG[id][0])
    assert try_instance(claim, claim.instances[0]).status is Status.FAILS


@pytest.mark.parametrize("percent", [110, 90])
def test_an_exponent_that_is_off_by_a_tenth_is_refuted(percent):
    assert judge(CLAIMS["eq-4.3-corrected"].with_formula(scaled(percent))).verdict == "refuted"


WRONG_SIGN = """
from numeric.families.normal import Normal
from proofs_check.cli.app import main

right = Normal.tail
Normal.tail = lambda self, ops: lambda u: right(self, ops)(-u)
main()
"""


def test_a_wrong_sign_in_a_family_fails_verify():
    line = [sys.executable, "-c", WRONG_SIGN, "verify", "psi"]
    run = subprocess.run(line, capture_output=True, text=True, check=False)
    assert (run.returncode, run.stderr) == (1, "")
    assert "crashed" not in run.stdout


def test_the_printed_estimator_tends_to_13_and_7_tenths():
    quarter = sympy.Rational(1, 4)
    frequency = (4 * 3 * quarter + quarter) / 5
    limits = CLAIMS["experience-estimator"].formula(frequency, 3 * quarter, quarter)
    assert limits == (sympy.Rational(13, 10), sympy.Rational(7, 10))


def test_a_failure_of_concavity_on_a_tiny_interval_is_found():
    def judged(depth):
        # psi'' = depth - 100 (y - 1/7)^2, which is positive within sqrt(depth) / 10 of 1/7.
        psi = f"y - (100*((y - 1/7)^4 - 1/7^4 + 4*y/7^3)/12 - {depth}*y^2/2)"
        return try_instance(CLAIMS["lemma-A.2-lower-corrected"], Psi(psi, "1/4"))

    assert judged("1e-12").status is Status.UNMET
    assert "not concave" in judged("1e-12").text
    assert "are proved" in judged("0").text


def test_the_union_bound_on_the_exponent_is_as_stated():
    model = Model("normal(0,1)", "normal(2,1)", "normal(4,1)")  # alpha = -1/2
    text = judge(CLAIMS["theorem-4.1"], model=model).trials[0].text
    n, bound = re.search(r"n = ([\d,]+),.*log\(pairs\)/n = (\S+)$", text).groups()
    assert float(bound) == pytest.approx(math.log(3) / int(n.replace(",", "")) - 0.5)
