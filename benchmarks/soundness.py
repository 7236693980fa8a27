"""Random models against the oracle: `python -m benchmarks.soundness COUNT [SEED]`."""

import random
import shlex
import sys
from collections import Counter

from tests.random_models import judge, random_case


def main(count, seed=0):
    rng, outcomes = random.Random(seed), Counter()
    while outcomes.total() < count:
        hypotheses, priors, ties, n = case = random_case(rng)
        digits = rng.choice((3, 15, 15, 20, 30))
        arithmetic = rng.choices(("auto", "arb", "mpmath"), (16, 3, 1))[0]
        try:
            outcome = judge(*case, digits, arithmetic)
        except Exception as error:
            outcome = f"CRASHED ({error!r})"
        if outcome != "not a model":
            outcomes[outcome.split()[0]] += 1
        if outcome[0].isupper():
            options = ["--prior", ",".join(map(str, priors))] if priors else []
            options += ["--ties", ties, "--n", n, "--digits", digits, "--arithmetic", arithmetic]
            print(f"{outcome}: {shlex.join(map(str, hypotheses + options))}", flush=True)
    print(", ".join(f"{number} {outcome}" for outcome, number in outcomes.most_common()))
    return int(outcomes["WRONG"] + outcomes["CRASHED"] > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
