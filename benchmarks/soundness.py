"""Random models against the oracle: `python -m benchmarks.soundness COUNT [SEED]`.

Every printed digit of the risk and of each entry is checked. The oracle is naive, so where it
disagrees it is run again at higher precisions before the product is blamed.
"""

import random
import sys
from collections import Counter
from fractions import Fraction

import proofs_check
from numeric.errors import InputError
from tests import oracle

SHIFTS = ("normal", "laplace", "logistic", "cauchy", "gennorm", "expcosh")
CONTINUOUS = (*SHIFTS[:4] * 3, "gennorm", *("beta", "uniform", "exponential") * 2)
FINITE = ("bernoulli", "binomial", "categorical")
ORACLE_DIGITS = (60, 200, 1000)


def _positive(rng, extreme):
    """Mostly simple numbers, among which coincidences are common."""
    x = Fraction(rng.randint(1, 4), rng.randint(1, 2))
    if rng.random() < 0.4:
        x = Fraction(rng.randint(20, 400), 100)
    return x * Fraction(10) ** rng.randint(-extreme, extreme)


def _masses(rng, size, least, extreme):
    weights = [rng.randint(least, 4) * 10 ** rng.randint(0, 3 * extreme) for _ in range(size)]
    weights[rng.randrange(size)] += not any(weights)
    return [Fraction(weight, sum(weights)) for weight in weights]


def _parameters(rng, family, extreme):
    loc, scale = rng.randint(-1, 1) * _positive(rng, extreme), _positive(rng, extreme)
    p = _masses(rng, 2, rng.random() < 0.9, extreme)[0]
    return {
        "gennorm": [loc, scale, _positive(rng, 0)],
        "expcosh": [loc / 10**extreme, _positive(rng, min(extreme, 1)), _positive(rng, 0)],
        "beta": [_positive(rng, min(extreme, 1)), _positive(rng, min(extreme, 1))],
        "uniform": [loc, loc + scale],
        "exponential": [scale],
        "poisson": [_positive(rng, min(extreme, 2))],
        "bernoulli": [p],
        "binomial": [rng.randint(1, 6), p],
        "categorical": _masses(rng, rng.randint(2, 4), 0, extreme),
    }.get(family, [loc, scale])


def random_case(rng):
    """Hypotheses, priors, a tie rule and n. The hypotheses may happen to be equal."""
    size, extreme = rng.choice((2, 2, 2, 3, 3, 4)), rng.choice((0, 0, 0, 1, 3))
    kind = rng.choice(("symmetric", "shifts", "one", "mixed", "mixed", "finite", "counts"))
    priors = _masses(rng, size, 1, extreme) if rng.random() < 0.5 else None
    if kind == "symmetric":
        size, priors = 2, None
    if kind in ("symmetric", "shifts"):
        family = rng.choices((*SHIFTS, "beta"), (9, 9, 9, 9, 4, 1, 6 * (size == 2)))[0]
        laws = [(family, _parameters(rng, family, extreme)) for _ in range(size)]
        first = laws[0][1]
        laws[1:] = [
            (family, first[::-1] if family == "beta" else [given[0], *first[1:]])
            for _, given in laws[1:]
        ]
    else:
        families = {
            "one": [rng.choice(CONTINUOUS)],
            "mixed": CONTINUOUS * 4 + ("expcosh",) * (not extreme),
            "finite": FINITE,
            "counts": (*FINITE, *["poisson"] * 6),
        }[kind]
        laws = [(f, _parameters(rng, f, extreme)) for f in rng.choices(families, k=size)]
    hypotheses = [f"{family}({','.join(map(str, given))})" for family, given in laws]
    ties = rng.choice(("keep", "keep", "lowest", "highest", "split"))
    return hypotheses, priors, ties, rng.randint(1, 30 if kind == "finite" else 5)


def is_right(value, expected):
    """Whether the text of a value is within one unit of its last digit, and has all its digits."""
    expected = oracle.real(expected) if isinstance(expected, Fraction) else expected
    significand, exponent = map(int, value.significand(value.digits))
    if not significand:
        return not value and not expected
    missing = value.digits - len(str(significand))
    if missing and not value.is_exact:
        return False
    return abs(expected / oracle.mp.mpf(10) ** (exponent - missing) - significand * 10**missing) < 1


def judge(hypotheses, priors, ties, n, digits=20, arithmetic="auto"):
    """The accuracy of a result that is right; or "WRONG", or why there is nothing to compare."""
    try:
        model = proofs_check.Model(hypotheses, prior=priors, ties=ties)
    except InputError:
        return "not a model"
    try:
        (row,) = proofs_check.iterate(model, n, digits=digits, arithmetic=arithmetic).rows
    except InputError as error:
        return f"REFUSED ({error})"
    for oracle_digits in ORACLE_DIGITS:
        step = oracle.run(hypotheses, n, priors, ties, oracle_digits)[-1]
        pairs = zip(sum(row.matrix, (row.risk,)), sum(step.matrix, [step.risk]), strict=True)
        if all(is_right(value, expected) for value, expected in pairs):
            return str(row.accuracy)
    return "WRONG"


def main(count, seed=0):
    rng, outcomes = random.Random(seed), Counter()
    while outcomes.total() < count:
        case = random_case(rng)
        arithmetic = "mpmath" if rng.random() < 0.1 else "auto"
        if (outcome := judge(*case, arithmetic=arithmetic)) != "not a model":
            outcomes[outcome.split()[0]] += 1
        if outcome[0].isupper():
            model = proofs_check.Model(case[0], prior=case[1], ties=case[2])
            print(f"{outcome}: {model}; n = {case[3]}; {arithmetic}", flush=True)
    print(", ".join(f"{number} {outcome}" for outcome, number in outcomes.most_common()))
    return int(outcomes["WRONG"] > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
