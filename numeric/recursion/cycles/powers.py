"""Powers of a step that is linear, and boxes that hold all the states on the way.

Under each hypothesis the probabilities of the decisions are a row y, which a step makes into y T.
"""

from flint import arb, arb_mat, fmpq_mat, fmpz_mat


class Powers:
    """Of a stochastic matrix. Only positive numbers are added, so small ones keep their digits."""

    def __init__(self, step: arb_mat) -> None:
        self.squares, self.sums = [step], [step**0]  # T^(2^e), and the sum of all lower powers

    def _reach(self, exponent: int) -> None:
        while len(self.squares) <= exponent:
            square, total = self.squares[-1], self.sums[-1]
            self.squares.append(square * square)
            self.sums.append(total + total * square)

    def after(self, row: arb_mat, count: int) -> arb_mat:
        self._reach(count.bit_length() - 1)
        while count:
            exponent = count.bit_length() - 1
            row, count = row * self.squares[exponent], count - (1 << exponent)
        return row

    def box(self, row: arb_mat, exponent: int) -> tuple[arb_mat, arb_mat]:
        """Rows below and above y T^q, for every q from 0 to 2^exponent.

        It is y + v (1 + T + ... + T^(q - 1)), where v is the change in one step.
        """
        self._reach(exponent)
        step, total, zero = self.squares[0], self.sums[exponent], arb(0)
        change = (row * step - row).entries()
        rise = arb_mat([[x.upper().max(zero) for x in change]]) * total
        fall = arb_mat([[x.lower().min(zero) for x in change]]) * total
        low = [x.lower() for x in (row + fall).entries()]
        for j, y in enumerate(row.entries()):
            if not 2 * low[j] > y:  # those who never move are a bound too
                low[j] = max(low[j], (y * step[j, j] ** (1 << exponent)).lower(), zero)
        return arb_mat([low]), arb_mat([[x.upper() for x in (row + rise).entries()]])


def projector(step: fmpq_mat) -> fmpq_mat:
    """The matrix P that takes a row to the mean of its whole future, so that P T = P."""
    change: fmpz_mat = (step - step**0).numer_denom()[0]
    right, left = (_kernel(x) for x in (change, change.transpose()))
    return right * (left.transpose() * right).inv() * left.transpose()


def _kernel(matrix: fmpz_mat) -> fmpq_mat:
    basis, size = matrix.nullspace()
    return fmpq_mat([row[:size] for row in basis.tolist()])


def future(row: arb_mat, limit: arb_mat) -> tuple[arb_mat, arb_mat]:
    """Rows below and above y T^q for every q. No step takes y further from a fixed row, in sum."""
    distance = sum((abs(x) for x in (row - limit).entries()), arb(0))
    low = [max((x - distance).lower(), arb(0)) for x in limit.entries()]
    return arb_mat([low]), arb_mat([[(x + distance).upper() for x in limit.entries()]])
