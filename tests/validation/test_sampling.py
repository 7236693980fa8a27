"""Monte Carlo results, from a simulation of the rule that shares nothing with the product."""

import numpy as np
import pytest

from numeric.core.errors import InputError
from numeric.model.model import Model
from tests.validation.support import OUTPUTS, B, judged, matrix, risks, table

C = Model("normal(0,2)", "normal(1,2)", prior="0.3,0.7")
PRIORS = np.array([0.3, 0.7])
WEIGHTS = [PRIORS[:, None] * y for y in (np.ones((2, 2)), *(matrix(C, n) for n in range(1, 6)))]


def simulated(rng, paths, design, spec="{!r}", shift=0.0):
    """The risk and the errors at n = 1 to 6, all from the same paths."""
    second = {"drawn": rng.binomial(paths, 0.7), "shared": round(0.7 * paths), "each": paths}[
        design
    ]
    truth = np.repeat([0, 1], [paths if design == "each" else paths - second, second])
    decision, lines = np.zeros_like(truth), ["n,risk,y12,y21"]
    for n, weights in enumerate(WEIGHTS, 1):
        cuts = 0.5 + 4 * np.log(weights[0] / weights[1]) + shift
        decision = (rng.normal(truth, 2) > cuts[decision]).astype(int)
        errors = [np.mean(decision[truth == k] != k) for k in (0, 1)]
        risk = PRIORS @ errors if design == "each" else np.mean(decision != truth)
        lines.append(",".join([str(n), *(spec.format(float(x)) for x in (risk, *errors))]))
    return "\n".join(lines)


def false_alarms(count, seed):
    rng, alarms = np.random.default_rng(seed), 0
    for index in range(count):
        paths, design = int(rng.choice([200, 1000, 3000])), ("drawn", "shared", "each")[index % 3]
        text = simulated(rng, paths, design, rng.choice(["{!r}", "{:.4f}", "{:.3g}"]))
        alarms += not judged(text, C, samples=paths).passed
    return alarms


def test_false_alarms_stay_within_the_stated_rate():
    assert false_alarms(1000, seed=1) <= 10


def test_a_threshold_that_is_a_little_off_is_noticed():
    rng = np.random.default_rng(2)
    assert judged(simulated(rng, 100_000, "drawn"), C, samples="1e5").passed
    assert not judged(simulated(rng, 100_000, "drawn", shift=0.1), C, samples="1e5").passed


def test_the_limit_is_a_few_standard_errors():
    (risk,) = risks(C, [1])
    spread = (risk * (1 - risk) / 10**4) ** 0.5
    passes = [judged(table([risk + z * spread]), C, samples=10**4).passed for z in (-4, -3, 3, 4)]
    assert passes == [False, True, True, False]


def test_a_mistake_is_named_through_the_noise():
    counts = np.random.default_rng(3).binomial(10**6, risks(C, range(2, 12)))
    assert judged(table((counts / 10**6).tolist()), C, samples=10**6).mistake == "index-shift"


def test_events_too_rare_to_be_seen_confirm_nothing():
    assert judged(table([0.0] * 3), B, samples=1000).compared == 0
    assert judged(table([4e-5, 0.0]), B, samples=100_000).passed
    assert judged(table([4e-5, 0.0, 2e-5]), B, samples=100_000).first_bad_n == 3


def test_the_command(cli):
    line = [
        "validate --prior 0.3,0.7 --format json",
        OUTPUTS / "good-monte-carlo.csv",
        *C.hypotheses,
    ]
    found = cli(*line, "--samples", "100000").json
    assert (found["passed"], found["samples"], found["false_alarms"]) == (True, "100000", "0.01")
    assert "give --samples" in cli(*line).json["diagnosis"]
    assert cli(*line, "--samples", "1e7").status == 1


@pytest.mark.parametrize("samples", [0, "1.5", "1e400"])
def test_a_number_of_paths_that_cannot_be(samples):
    with pytest.raises(InputError, match="samples"):
        judged(table([0.3]), C, samples=samples)
