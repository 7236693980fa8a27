"""Families written outside the package, with the least that one needs, in every command."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest

from numeric.families.base import POSITIVE, Continuous, Domain
from numeric.families.countable import Countable
from numeric.families.notation import FAMILIES
from proofs_check import Model
from proofs_check.claims.catalogue import catalogue
from proofs_check.claims.framework.judge import judge
from tests import oracle
from tests.oracle import mp


@dataclass(frozen=True)
class Lomax(Continuous):
    index: Fraction
    name, domains, support = "lomax", (POSITIVE,), (Fraction(0), None)

    def log_density(self, ops):
        index = ops.number(self.index)
        return lambda x: ops.log(index) - (index + 1) * ops.log1p(x)

    def cdf(self, ops):
        return lambda x: -ops.expm1(-ops.number(self.index) * ops.log1p(x))

    def sf(self, ops):
        return lambda x: ops.power(1 + x, -self.index)

    def sample(self, rng, size):
        return rng.pareto(float(self.index), size)


@dataclass(frozen=True)
class Logarithmic(Countable):
    p: Fraction
    name, domains, support = "logarithmic", (Domain("below 1", lambda p: 0 < p < 1),), (1, None)

    def log_mass(self, ops):
        p = ops.number(self.p)
        return lambda k: k * ops.log(p) - ops.log(k) - ops.log(-ops.log1p(-p))

    def sample(self, rng, size):
        return rng.logseries(float(self.p), size)


@pytest.fixture(autouse=True)
def _listed(monkeypatch):
    for family in Lomax, Logarithmic:
        monkeypatch.setitem(FAMILIES, family.name, family)
    mp.dps = 30


def lomax(index):
    return lambda x: index / (1 + x) ** (index + 1)


def logarithmic(p):
    return lambda k: k and oracle.real(p) ** k / k / -mp.log(1 - oracle.real(p))


def poisson(k):
    return mp.exp(-2) * mp.mpf(2) ** k / mp.factorial(k)


# The hypotheses, their densities or masses, and B off its diagonal.
MODELS = {
    "lomax(2) lomax(3)": ([lomax(2), lomax(3)], lambda: (mp.mpf(2) / 3, 0)),
    "lomax(2) exponential(1)": ([lomax(2), lambda x: mp.exp(-x)], lambda: (2 * mp.e**2 / 27, 0)),
    "logarithmic(1/3) logarithmic(3/4)": (
        [logarithmic("1/3"), logarithmic("3/4")],
        lambda: (0, logarithmic("3/4")(1) / logarithmic("1/3")(1)),
    ),
    "logarithmic(1/2) poisson(2)": ([logarithmic("1/2"), poisson], lambda: (0, 0)),
}


def total(model, f):
    """The integral or sum of f(p, q) over the common support."""
    p, q = MODELS[model][0]
    if "lomax" in model:
        return mp.quad(lambda x: f(p(x), q(x)), [0, 1, 10, 1000, mp.inf])
    return mp.fsum(f(p(k), q(k)) for k in range(1, 300))


def risks(model, n):
    lomaxes = "lomax" in model
    laws = [
        oracle.density(f, 0, None, 1) if lomaxes else oracle.Counts(f) for f in MODELS[model][0]
    ]
    return [float(step.risk) for step in oracle.run(laws, n, digits=30)]


def close(x):
    return pytest.approx(x, rel=1e-13, abs=0)


@pytest.mark.parametrize("model", MODELS)
def test_the_risk_in_each_command(cli, tmp_path, model):
    expected, words = risks(model, 4), model.split()
    rows = cli("iterate --n 1..4 --format json", *words).json["rows"]
    assert [float(row["risk"]) for row in rows] == close(expected)
    assert {row["accuracy"] for row in rows} <= {"certified", "exact"}
    (row,) = cli("simulate --n 4 --samples 40000 --format json", *words).json["rows"]
    assert float(row["estimate"]) == pytest.approx(expected[-1], abs=0.008)
    assert f"{expected[-1]:.12f}"[:-2] in cli("compare --n 4", model, "normal(0,1) normal(1,1)").out
    file = tmp_path / "risks.csv"
    for error, status in (0, 0), (1e-6, 1):
        lines = (f"{n},{risk + error:.10f}\n" for n, risk in enumerate(expected, 1))
        file.write_text("n,risk\n" + "".join(lines))
        assert cli("validate", file, *words).status == status


@pytest.mark.parametrize("model", MODELS)
def test_bounds(cli, model):
    (_, b12), (b21, _) = cli("bounds --format json", *model.split()).json["B"]
    assert [float(b12), float(b21)] == close(list(map(float, MODELS[model][1]())))


@pytest.mark.parametrize("model", MODELS)
def test_efficiency(cli, model):
    found = cli("efficiency --n 1,3 --samples 20000 --format json", *model.split()).json
    s = mp.mpf(found["s"])
    alpha = mp.log(total(model, lambda p, q: p ** (1 - s) * q**s))
    slope = total(model, lambda p, q: p ** (1 - s) * q**s * mp.log(q / p))
    assert float(found["alpha"]) == close(float(alpha))
    assert abs(slope) < 1e-13 or (s == 0 and slope > 0) or (s == 1 and slope < 0)
    assert float(found["rows"][0]["risk"]) == close(risks(model, 1)[0])
    rng, densities = np.random.default_rng(1), MODELS[model][0]
    errors = 0
    for k, law in enumerate(Model(model.split()).hypotheses):
        x = law.sample(rng, 3 * 2000).tolist()
        p, q = (np.array([float(f(v)) for v in x]).reshape(-1, 3).prod(axis=1) for f in densities)
        errors += np.mean((q > p) != k) / 2
    assert float(found["rows"][1]["risk"]) == pytest.approx(errors, abs=0.025)


@pytest.mark.parametrize("model", MODELS)
def test_experience(cli, model):
    found = cli("experience --n 20000 --format json", *model.split()).json
    assert float(found["bayes_loss"]) == close(least := risks(model, 1)[0])
    assert float(found["rows"][0]["mean_loss"]) == pytest.approx(least, abs=0.015)


@pytest.mark.parametrize("model", MODELS)
def test_the_rule_and_its_decisions(cli, tmp_path, model):
    """With equal priors the first decision is for the larger density."""
    p, q = MODELS[model][0]
    regions = cli("rule --n 1 --format json", *model.split()).json["rows"]
    for x in 1, 2, 7:
        likelier = 1 if p(mp.mpf(x)) > q(mp.mpf(x)) else 2
        (region,) = (row for row in regions if float(row["low"]) <= x <= float(row["high"]))
        (file := tmp_path / "seen.csv").write_text(f"x\n{x}\n")
        (row,) = cli("decide --format json", file, *model.split()).json["rows"]
        assert int(region["decision"]) == int(row["decision"]) == likelier


@pytest.mark.parametrize("model", MODELS)
def test_optimal(cli, model):
    first, second = cli("optimal --n 1,2 --format json", *model.split()).json["rows"]
    bayes, myopic = risks(model, 2)
    assert float(first["optimal_low"]) == pytest.approx(bayes, rel=1e-6)
    assert float(second["myopic"]) == close(myopic)
    assert float(second["optimal_low"]) <= myopic * (1 + 1e-13)


@pytest.mark.parametrize("model", MODELS)
def test_a_claim_is_tried_on_it(model):
    finding = judge(catalogue()["lemma-A.1"], model=Model(model.split()))
    assert finding.verdict == "supported"


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("command", ["envelopes", "rates", "derive"])
def test_commands_of_the_scalar_map_refuse(cli, command, model):
    cli(command, *model.split()).refused("no scalar map")


def test_a_law_whose_ratio_cannot_be_followed_is_refused(cli, monkeypatch):
    class Wavy(Logarithmic):
        name = "wavy"

        def log_mass(self, ops):
            return lambda k: ops.log_gamma(k * k + 1) * -1

    monkeypatch.setitem(FAMILIES, "wavy", Wavy)
    for command in "iterate", "bounds":
        cli(command, "wavy(1/2)", "poisson(1)").refused("wavy", "not elementary")
