"""That a concave sequence which has begun to fall cannot stay positive."""

from proofs_check.logic import (
    INTEGER,
    Proof,
    Statement,
    Symbol,
    Theorem,
    exists,
    facts,
    for_all,
    variables,
)

n, m = variables("n m", INTEGER)
v = Symbol("v", (INTEGER,))


def no_such_sequence(curvature: int) -> Theorem:
    """For second differences of this sign. It can be proved only if the sign is negative."""
    given = {
        "falls": v(m + 1) < v(m),
        "bends": for_all(n, n >= m, curvature * (v(n + 1 + 1) - 2 * v(n + 1) + v(n)) >= 0),
    }
    return Theorem(
        "a concave sequence", Statement(given=given, then=exists(n, n >= m, v(n) <= 0)), _falls
    )


def _falls(proof: Proof) -> None:
    drop = proof.call("delta", v(m) - v(m + 1))()
    below = (v(n) - v(n + 1) >= drop) & (v(n) <= v(m) - (n - m) * drop)
    steeper = proof.induction(for_all(n, n >= m, below), "bends")
    far, large = proof.obtain("N", proof.use(facts.ARCHIMEDES, a=m + abs(v(m)) / drop))
    proof.have(proof.goal, proof.have((far >= m) & (v(far) <= 0), steeper(far), large, "falls"))
