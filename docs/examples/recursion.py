"""The recursive Bayes rule (2.3) in NumPy, for normal laws with one sd and for finite alphabets.

proofs-check validate --run 'python recursion.py'
"""

import math
import sys

import numpy as np

upper_tail = np.vectorize(lambda u: math.erfc(u / math.sqrt(2)) / 2, otypes=[float])


def normal_move(means, sd):
    """A move gives, at [k, i], the chance under k that i has the greatest weight[i] * density."""

    def move(weights, previous):
        chances = np.zeros((len(means), len(means)))
        for i in np.flatnonzero(weights):
            with np.errstate(divide="ignore", invalid="ignore"):
                odds = np.log(weights) - np.log(weights[i])
                crossings = (means + means[i]) / 2 + sd**2 * odds / (means[i] - means)
            low = (crossings[means < means[i]].max(initial=-np.inf) - means) / sd
            high = (crossings[means > means[i]].min(initial=np.inf) - means) / sd
            if low[0] < high[0]:  # use the nearer tail, since 1 - cdf loses a small one
                right, left = upper_tail([low, -high]) - upper_tail([high, -low])
                chances[:, i] = np.where(low > 0, right, left)
        return chances

    return move


def finite_move(masses):
    def move(weights, previous):
        scores = weights[:, None] * masses
        best = scores >= scores.max(axis=0) * (1 - 1e-12)  # rounding must not break a tie
        decisions = np.where(best[previous], previous, best.argmax(axis=0))
        return masses @ (decisions[:, None] == np.arange(len(weights)))

    return move


def move_for(families, parameters):
    """The move of these hypotheses, or None if they are not covered here."""
    if len(set(families)) > 1 or len({len(row) for row in parameters}) > 1:
        return None
    p = np.array(parameters)
    if families[0] == "normal" and len(set(p[:, 1])) == 1:
        return normal_move(p[:, 0], p[0, 1])
    if families[0] == "bernoulli":
        return finite_move(np.hstack([1 - p, p]))
    return finite_move(p) if families[0] == "categorical" else None


def recursion(move, priors, n):
    y = move(priors, 0)
    for _ in range(n - 1):
        y = sum(y[:, [j]] * move(priors * y[:, j], j) for j in range(len(priors)))
    return y


def numbers(text):
    return np.array(text.split(","), dtype=float)


def main():
    for request in sys.stdin:
        case, quantity, *pairs = request.split()
        fields = dict(pair.split("=") for pair in pairs)
        move = None
        if quantity == "recursion" and "density" not in fields["hypotheses"]:
            laws = [law.rstrip(")").split("(") for law in fields["hypotheses"].split(";")]
            move = move_for([family for family, _ in laws], [numbers(text) for _, text in laws])
        if move is None:
            print(case, "skip", flush=True)
            continue
        priors = numbers(fields["priors"])
        y = recursion(move, priors, int(fields["n"]))
        risk = priors @ (y - np.diag(np.diag(y))).sum(axis=1)  # 1 - rho would lose a small risk
        entries = (f"y{k + 1}_{j + 1}={value:.17g}" for (k, j), value in np.ndenumerate(y))
        print(case, f"risk={risk:.17g}", *entries, flush=True)


if __name__ == "__main__":
    main()
