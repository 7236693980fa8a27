"""The experience process against a loop that solves one problem at a time."""

import random

from benchmarks.harness import CLI, Measurement, megabytes, run, seconds
from proofs_check import Model, experience

PROBLEMS = 10**6
LOOP = "x faster than a per-problem loop"


def _best(weights, masses, left, cost):
    """The least risk from here, and the decision that has it or None to sample on."""
    stop = sum(weights) - max(weights), weights.index(max(weights))
    if not left:
        return stop
    after = ([w * p for w, p in zip(weights, x, strict=True)] for x in zip(*masses, strict=True))
    onward = cost * sum(weights) + sum(_best(w, masses, left - 1, cost)[0] for w in after)
    return stop if stop[0] <= onward else (onward, None)


def plain_loop(model, count, observations, cost):
    """The process in plain Python floats, for two laws on an alphabet."""
    rng, masses = random.Random(0), [list(map(float, row)) for row in model.probabilities()]
    symbols, prior = range(len(masses[0])), float(model.priors[0])
    event = [p > q for p, q in zip(*masses, strict=True)]
    first, second = (sum(p for p, e in zip(row, event, strict=True) if e) for row in masses)
    hits = total = 0
    for n in range(count):
        r = min(max((hits / n - second) / (first - second), 0), 1) if n else 0.5
        truth, weights, decision, taken = int(rng.random() >= prior), [r, 1 - r], None, 0
        while decision is None:
            (x,) = rng.choices(symbols, masses[truth])
            hits, taken = hits + (event[x] and not taken), taken + 1
            weights = [w * row[x] for w, row in zip(weights, masses, strict=True)]
            decision = _best(weights, masses, observations - taken, cost)[1]
        total += (decision != truth) + cost * taken
    return total / count


def _speed_up(model, observations, cost, looped):
    loop = seconds(lambda: plain_loop(model, looped, observations, cost)) * PROBLEMS / looped
    return loop / seconds(lambda: experience(model, PROBLEMS, observations=observations, cost=cost))


def measurements():
    example = Model("categorical(3/4,1/4)", "categorical(1/4,3/4)", prior="4/5,1/5")
    dice = Model("categorical(.5,.3,.2)", "categorical(.15,.4,.45)", prior=".35,.65")
    for case, *arguments in [
        ("the example", example, 1, 0, 50_000),
        ("3 symbols", dice, 1, 0, 50_000),
        ("3 symbols, up to 4 observations", dice, 4, 0.02, 1000),
    ]:
        yield Measurement(f"10^6 problems, {case}", _speed_up(*arguments), LOOP, at_least=20)
    base = seconds(lambda: experience(example, PROBLEMS))
    for case, model, options in [
        ("3 normals", Model("normal(0,1)", "normal(1,2)", "normal(3,1)"), {}),
        (
            "2 Cauchy laws, 3 decisions",
            Model("cauchy(0,1)", "cauchy(3,1)"),
            {"loss": "0,3,1;3,0,1"},
        ),
        ("up to 20 observations", example, {"observations": 20, "cost": "0.003"}),
    ]:
        spent = seconds(lambda m=model, o=options: experience(m, PROBLEMS, **o), repeats=1)
        yield Measurement(f"10^6 problems, {case}", spent / base, "x the time of the example")
    small, large = (megabytes(*CLI, "experience", "--n", n) for n in ("1e5", "3e7"))
    yield Measurement("command, 3e7 problems", large / small, "x the memory at 1e5", at_most=1.1)
    loop = seconds(lambda: plain_loop(example, 50_000, 1, 0)) * 200
    whole = seconds(lambda: run(*CLI, "experience", "--n", "1e7"), repeats=1)
    yield Measurement("command, 10^7 problems, with start-up", loop / whole, LOOP)
