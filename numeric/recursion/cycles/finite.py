"""Cycles of a finite model."""

from functools import cache, partial, reduce
from itertools import accumulate
from operator import mul
from typing import TypeAlias

from flint import arb_mat, fmpq, fmpq_mat

from numeric.recursion.alphabet import Plan
from numeric.recursion.cycles.lasting_signs import lasting_sign
from numeric.recursion.cycles.leap import CycleChecks, Cycles, Rows, positive_entries
from numeric.recursion.cycles.powers import projector
from numeric.recursion.finite import RoundedWalk
from numeric.recursion.walk import Moves

# (j, i, k, r, sign): Y[i][j] - r Y[k][j] has that sign
_Claim: TypeAlias = tuple[int, int, int, fmpq, int]

_EXACT_BITS = 200_000  # of the state from which a comparison is followed


class FiniteCycles(Cycles[Plan]):
    """A comparison that no box settles, such as a tie, is proved for ever from the exact state."""

    walk: RoundedWalk

    def __init__(self, walk: RoundedWalk, spare: int) -> None:
        super().__init__(walk, walk.history, spare)

    def _same(self, first: Plan, second: Plan) -> bool:
        return first is second or (first.share, first.moves, first.tied) == (
            second.share,
            second.moves,
            second.tied,
        )

    def _suits(self, rule: Plan, live: list[int]) -> bool:
        """Its winners are live, and it has one for every symbol that can occur."""
        whole = rule.share * self.walk.alphabet.denominator
        return all(k in live for best, _ in rule.winners for k in best) and all(
            sum(masses[k] for masses in rule.moves.values()) == whole for k in live
        )

    def _moves(self, rule: Plan) -> Moves:
        return self.walk.rounded(rule)

    def _exact(self, plans: dict[int, Plan], k: int) -> fmpq_mat:
        """A phase under one hypothesis. A decision that it never reaches is left as it is."""
        step, whole = fmpq_mat(len(self.indices), len(self.indices)), self.walk.alphabet.denominator
        for j in self.indices:
            for i, masses in plans[j].moves.items() if j in plans else ():
                step[j, i] = fmpq(masses[k], plans[j].share * whole)
            step[j, j] += 1 - sum(step[j, i] for i in self.indices)
        return step

    def _proof(self, cycle: list[dict[int, Plan]], states: list[Rows]) -> CycleChecks:
        walk, size = self.walk, len(self.indices)
        steps = [[self._exact(plans, k) for plans in cycle] for k in self.indices]
        rounds = [reduce(mul, phases) for phases in steps]
        starts = zip(states[0], rounds, steps, strict=True)
        limits = [
            list(accumulate(map(arb_mat, phases), mul, initial=row * arb_mat(projector(whole))))
            for row, whole, phases in starts
        ]

        @cache
        def orbit(k: int) -> list[fmpq_mat]:
            """The exact rows of 2 m rounds, all times one number."""
            row = fmpq_mat([[column[k] for column in walk.exactly().columns]])
            return list(accumulate((steps[k] * 2 * size)[:-1], mul, initial=row))

        @cache
        def lasts(phase: int, j: int, i: int, k: int, ratio: fmpq, sign: int) -> bool:
            near = limits[i][phase][0, j].overlaps(limits[k][phase][0, j] * ratio)
            if not near or walk.n * walk.alphabet.denominator.bit_length() > _EXACT_BITS:
                return False
            pairs = zip(*(orbit(x)[phase :: len(cycle)] for x in (i, k)), strict=True)
            terms = [a[0, j] - ratio * b[0, j] for a, b in pairs]
            return lasting_sign(terms, rounds[i].charpoly() * rounds[k].charpoly()) == sign

        def check(phase: int, claims: list[_Claim], low: Rows, high: Rows) -> bool:
            return all(
                (sign and low[i][0, j] > high[k][0, j] * ratio)
                or lasts(phase, j, i, k, ratio, sign)
                for j, i, k, ratio, sign in claims
            )

        claims = map(self._claims, cycle, map(positive_entries, states))
        return CycleChecks(
            [partial(check, *x) for x in enumerate(claims)], [rows[0] for rows in limits]
        )

    def _claims(self, plans: dict[int, Plan], positive: set[tuple[int, int]]) -> list[_Claim]:
        """What makes these the plans: of the comparisons that go one way, the closest."""
        alphabet, claims = self.walk.alphabet, []
        for j, plan in plans.items():
            closest: dict[tuple[int, int], fmpq] = {}
            for (i, *tying), symbols in plan.winners:
                for k in (k for k in self.indices if k != i and (j, k) in positive):
                    masses = (alphabet.masses[x] for x in symbols)
                    ratio = max(fmpq(p[k], p[i]) for p in masses)
                    ratio *= fmpq(alphabet.priors[k], alphabet.priors[i])
                    if k in tying:
                        claims.append((j, i, k, ratio, 0))
                    elif ratio > closest.get((i, k), 0):
                        closest[i, k] = ratio
            claims += [(j, i, k, ratio, 1) for (i, k), ratio in closest.items()]
        return claims
