"""Early leaps on random models, against steps: `python -m benchmarks.leap_soundness COUNT`."""

import random
import sys
from collections import Counter

from numeric.core.errors import InputError
from numeric.families.base import Continuous
from numeric.model.model import Model
from tests.random_models import TimeUp, random_case, time_limit
from tests.recursion.forced_leaps import judge_leaps


def main(count, seed=0):
    """Until `count` continuous models have been compared."""
    rng, outcomes = random.Random(seed), Counter()
    while outcomes["continuous, enclosed"] < count:
        hypotheses, priors, ties, _ = random_case(rng)
        n, bits = rng.choice((200, 400, 800)), rng.choice((27, 36, 54))
        try:
            with time_limit():
                model = Model([*map(str, hypotheses)], prior=priors, ties=ties)
                outcome = "enclosed" if judge_leaps(model, n, bits) else "no leap"
        except InputError:
            continue
        except TimeUp:
            outcome = "slow"
        except Exception as error:
            outcome = "WRONG" if isinstance(error, AssertionError) else "CRASHED"
            print(f"{outcome}: {hypotheses} {priors} {ties} {n} {bits}: {error!r}", flush=True)
        kind = "continuous" if isinstance(model.hypotheses[0], Continuous) else "discrete"
        outcomes[f"{kind}, {outcome}"] += 1
    print("; ".join(f"{number} {outcome}" for outcome, number in sorted(outcomes.items())))
    return int(any(outcome[-1].isupper() for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
