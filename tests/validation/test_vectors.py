"""The vectors: their schema, their stability, their values and their flags."""

import csv
import hashlib
import io
import json
from fractions import Fraction

import jsonschema
import mpmath
import numpy as np
import pytest
from scipy import optimize

from proofs_check.results.vectors import Schema, vectors
from proofs_check.validation.cases import CASES, DIFFICULTIES, VERSION
from proofs_check.validation.diagnosis import FLAGS
from tests import oracle
from tests.validation import test_mistakes

# A change to the cases needs a new version.
DIGESTS = {"1": "348d1a7a0c7f15da"}


@pytest.fixture(scope="module")
def computed():
    return vectors()


def of(computed, quantity, hypotheses):
    return [
        (v.case, {name: float(value) for name, value in v.expected.items()})
        for v in computed.cases
        if (v.case.quantity, v.case.text("hypotheses")) == (quantity, hypotheses)
        and v.case.difficulty != "extreme"
    ]


def test_the_cases_are_fixed_within_a_version():
    text = "\n".join(f"{case.difficulty} {case.request}" for case in CASES)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == DIGESTS[VERSION]
    assert len({case.id for case in CASES}) == len(CASES) >= 200


def test_json_meets_the_schema_and_csv_holds_the_same(computed):
    schema, document = json.loads(Schema().render()), json.loads(computed.render("json"))
    jsonschema.validate(document, schema)
    assert schema["$defs"]["flag"]["enum"] == [*FLAGS]
    assert schema["$defs"]["difficulty"]["enum"] == [*DIFFICULTIES]
    rows = csv.DictReader(io.StringIO(computed.render("csv")))
    kept = {(r["id"], r["name"]): r["value"] for r in rows if r["ties"] in ("", "keep")}
    cases = document["cases"]
    assert kept == {(c["id"], name): x for c in cases for name, x in c["expected"].items()}
    del cases[0]["n"]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document, schema)


def test_the_command_gives_json_whatever_is_chosen_with_a_case(cli, computed):
    whole = {case["id"]: case for case in json.loads(computed.render("json"))["cases"]}
    chosen = cli("vectors --family bernoulli --difficulty easy --quantity recursion,bounds").json
    assert len(chosen["cases"]) == 12
    assert all(case == whole[case["id"]] for case in chosen["cases"])
    assert cli("vectors --schema").json["properties"]["version"]["const"] == VERSION
    assert "psi-001" in cli("vectors --case psi-001 --format text").out
    cli("vectors --case psi-999").refused("unknown case")


def test_every_mistake_is_caught_and_the_grades_mean_what_they_say(computed):
    flags = {grade: set() for grade in DIFFICULTIES}
    for vector in computed.cases:
        flags[vector.case.difficulty] |= {*vector.flags, *["tied"] * bool(vector.other_ties)}
    assert set.union(*flags.values()) == {*FLAGS} | {"tied"}
    assert not (flags["easy"] | flags["medium"]) & {"cancellation", "ties", "tied"}
    assert not (flags["easy"] | flags["medium"] | flags["hard"]) & {"underflow", "unstable"}


@pytest.mark.parametrize(("mistake", "implementation", "_"), test_mistakes.WRONG)
def test_a_flag_means_that_an_independent_wrong_implementation_fails(
    computed, mistake, implementation, _
):
    if mistake == "swapped-hypotheses":  # the flag is for priors that move with their hypotheses

        def implementation(model, n):
            return (x := test_mistakes.right(model, n)) and {"matrix": x["matrix"][::-1, ::-1]}

    tried = 0
    for vector in computed.cases:
        case = vector.case
        if mistake in vector.flags and case.quantity == "recursion" and case.n <= 30:
            if mistake == "misprint" and case.id != "recursion-053":  # the flag covers several
                continue
            if answer := implementation(case.model, case.n):
                name = "matrix" if "matrix" in answer else "risk"
                values = [x for key, x in vector.expected.items() if key[0] == "y"]
                right = values if name == "matrix" else [vector.expected["risk"]]
                pairs = list(zip(np.ravel(answer[name]), right, strict=True))
                pairs += [(answer["risk"], vector.expected["risk"])] if "risk" in answer else []
                assert not all(abs(float(a) - b.mpf()) <= 1e-9 * b.mpf() for a, b in pairs), case
                tried += 1
    assert tried


def test_the_recursion_agrees_with_the_oracle(computed):
    families = set()
    for vector in computed.cases:
        case = vector.case
        quick = case.family not in ("gennorm", "expcosh") and case.model.size < 4
        if case.quantity == "recursion" and case.n == 2 and case.difficulty != "extreme" and quick:
            families.add(case.family)
            for ties, values in {"keep": vector.expected, **vector.other_ties}.items():
                priors = [Fraction(w) for w in case.text("priors").split(",")]
                step = oracle.run(case.text("hypotheses").split(";"), 2, priors, ties, 60)[-1]
                for (k, j), x in np.ndenumerate(np.array(step.matrix, dtype=float)):
                    assert float(values[f"y{k + 1}{j + 1}"]) == pytest.approx(x, rel=1e-14, abs=0)
    assert len(families) == 12


def test_psi_and_the_envelopes_agree_with_closed_forms(computed):
    for case, values in of(computed, "psi", "beta(1,2);beta(2,1)"):
        y = case.y
        right = {"psi": y - y * y, "phi": y * y, "dpsi": 1 - 2 * y, "d2psi": -2}
        assert values == pytest.approx(right, rel=1e-14, abs=0)
    case, values = of(computed, "psi", "normal(-1,1);normal(1,1)")[1]

    def psi(y):
        cut = mpmath.log((1 - y) / y) / 2
        return y * mpmath.ncdf(cut - 1) + (1 - y) * mpmath.ncdf(-cut - 1)

    derivatives = [float(x) for x in mpmath.diffs(psi, case.y, 2)]
    assert [values[key] for key in ("psi", "dpsi", "d2psi")] == pytest.approx(derivatives)
    envelopes = {
        case.n: values for case, values in of(computed, "envelopes", "beta(1,2);beta(2,1)")
    }
    assert [row["v"] for row in envelopes.values()] == [1 / (n + 3) for n in envelopes]
    assert envelopes[3]["lower"] == 487 / 3200


def test_bounds_exponent_and_loss_agree_with_closed_forms(computed):
    ((_, values),) = of(computed, "bounds", "bernoulli(0.5);bernoulli(0.8)")
    entries = {"b11": 1, "b12": 5 / 8, "b21": 2 / 5, "b22": 1}
    assert values == {**entries, "det": 3 / 4, "rho_bound": 0.65, "lp": 0.65, "risk_floor": 0.2}
    ((_, values),) = of(computed, "chernoff", "poisson(1);poisson(3)")
    least = optimize.minimize_scalar(lambda s: 3**s - 1 - 2 * s).fun
    assert values["alpha"] == pytest.approx(least, rel=1e-13)

    for case, values in of(computed, "bayes_loss", "bernoulli(0.2);bernoulli(0.7)"):

        def onward(weights, left, case=case):
            following = weights * np.array([[0.2, 0.7], [0.8, 0.3]])
            losses = (min(*w, onward(w, left - 1) if left > 1 else 1) for w in following)
            return case.cost * weights.sum() + sum(losses)

        assert values["bayes_loss"] == pytest.approx(onward(np.array(case.priors), case.n))
