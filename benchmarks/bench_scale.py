"""Time and memory of `iterate` on the command line, when one size grows tenfold."""

from benchmarks.harness import CLI, Measurement, megabytes, seconds

PAIR = "normal(0,1)", "normal(1.3,1)"
MIXED = "normal(0,1)", "laplace(1,2)", "logistic(3,1)"


def _tilted(symbols, power):
    weights = [(x + 1) ** power for x in range(symbols)]
    return f"categorical({','.join(f'{w}/{sum(weights)}' for w in weights)})"


# The usual size, and the arguments for a size.
SIZES = {
    "rows": (10_000, lambda k: [*PAIR, "--n", f"1..{k}", "--format", "csv"]),
    "steps of a mixed model": (500, lambda k: [*MIXED, "--n", k]),
    "digits, stepping": (100, lambda k: [*MIXED, "--n", 100, "--digits", k]),
    "digits, jumping": (20, lambda k: [*PAIR, "--n", "1e30", "--digits", k]),
    "log n": (1000, lambda k: [*PAIR, "--n", f"1e{k}", "--digits", 50]),
    "hypotheses": (5, lambda k: [*(f"normal({i}/2,1)" for i in range(k)), "--n", 5]),
    "symbols": (100, lambda k: [*(_tilted(k, power) for power in range(3)), "--n", 100]),
}


def _cost(arguments):
    memory = []
    spent = seconds(lambda: memory.append(megabytes(*CLI, "iterate", *map(str, arguments))), 1)
    return spent, memory[0]


def measurements():
    for name, (usual, arguments) in SIZES.items():
        small, large = (_cost(arguments(size)) for size in (usual, 10 * usual))
        for before, after, unit in zip(small, large, ("time", "memory"), strict=True):
            yield Measurement(
                f"{name}: {10 * usual:,}", after / before, f"x the {unit} of {usual:,}"
            )
