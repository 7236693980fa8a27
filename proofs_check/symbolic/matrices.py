"""The matrix B with general entries: its identities, and certificates of the signs in it.

The hypotheses are those that every model meets: b_ij >= 0, s_ikj = b_ij - b_ik b_kj >= 0 for
different i, k, j, and d_ij = 1 - b_ij b_ji > 0. Names count from 1, and arguments from 0.
"""

from collections.abc import Callable, Iterator
from itertools import permutations, product

import sympy
from sympy.combinatorics import Permutation
from sympy.polys.matrices import DomainMatrix

from numeric.bounds.formulas import Matrix, Vector, dot, pairs, transposed, weighted
from proofs_check.document import marked
from proofs_check.symbolic.positivity import Cone, Expr, Step, identity


def label(letter: str, *indices: int) -> str:
    return f"{letter}_{''.join(str(i + 1) for i in indices)}"


class General(Cone):
    """B of a given size. With `bounded`, Assumption 2 makes every entry positive."""

    def __init__(self, size: int, bounded: bool = False) -> None:
        super().__init__()
        entry = self.positive if bounded else self.nonnegative
        self.indices = range(size)
        self.b: Matrix = [
            [sympy.S.One if i == k else entry(label("b", i, k)) for k in self.indices]
            for i in self.indices
        ]

    def s(self, i: int, k: int, j: int) -> Expr:
        return self.nonnegative(label("s", i, k, j), self.b[i][j] - self.b[i][k] * self.b[k][j])

    def d(self, i: int, j: int) -> Expr:
        return self.positive(label("d", *sorted((i, j))), 1 - self.b[i][j] * self.b[j][i])

    def c(self, i: int, j: int) -> Expr:
        """1 - b_ij, which is positive for probability densities, though not for A."""
        return self.positive(label("c", i, j), 1 - self.b[i][j])

    def vector(self, letter: str) -> Vector:
        return [self.nonnegative(label(letter, k)) for k in self.indices]

    def slacks(self, z: Vector, limits: Vector) -> Vector:
        """t = limits - Bz, taken to be non-negative."""
        return [
            self.nonnegative(label("t", i), limits[i] - dot(self.b[i], z)) for i in self.indices
        ]

    def adjugate(self) -> Matrix:
        return list(sympy.Matrix(self.b).adjugate(method="berkowitz").tolist())

    def determinant(self) -> Expr:
        return sympy.Matrix(self.b).det(method="berkowitz")


def cofactor_identities(size: int, factor: Callable[[Vector, int, int], Expr]) -> Iterator[Step]:
    """The algebra in the proof of Theorem 3.1, where A_ki = B_ki factor(w, k, i)."""
    indices = range(size)
    names = [label("w", k) for k in indices] + [label("x", *place) for place in pairs(size)]
    field, *symbols = sympy.field(names, sympy.ZZ)
    w, x = symbols[:size], dict(zip(pairs(size), symbols[size:], strict=True))
    # Writing b_ik = x_ik w_k loses no generality, and makes both B and A polynomial.
    b = [[field.one if i == k else x[i, k] * w[k] for k in indices] for i in indices]
    ring = field.ring.to_domain()

    def polynomial(entry: Expr) -> Expr:
        return entry.numer.exquo(entry.denom)

    def matrix(rows: Matrix) -> Expr:
        return DomainMatrix([list(map(polynomial, row)) for row in rows], (size, size), ring)

    def step(holds: bool, left: str, right: str) -> Step:
        return Step(holds, f"m = {size}: {left}", right)

    big_b, big_a = matrix(b), matrix(weighted(b, w))
    weights = list(map(polynomial, w))
    big_w = DomainMatrix.diag(weights, ring).to_dense()
    yield step(big_a * big_w == big_w * big_b, "A", "W B W^-1")
    (adj_b, det_b), (adj_a, det_a) = big_b.adj_det(), big_a.adj_det()
    entries = big_b.to_list()
    leibniz = sum(
        Permutation(order).signature()
        * sympy.prod((entries[i][order[i]] for i in indices), ring.one)
        for order in permutations(indices)
    )
    yield step(det_a == det_b == leibniz, "det A = det B", "Leibniz's sum")
    scalar = DomainMatrix.diag([det_b] * size, ring).to_dense()
    yield step(big_a * adj_a == scalar == big_b * adj_b, "A adj A = B adj B", "(det B) I")
    of_a, of_b = transposed(adj_a.to_list()), transposed(adj_b.to_list())  # the cofactors
    ratios = {(k, i): field(factor(w, k, i)) for k, i in product(indices, repeat=2)}
    related = all(of_a[k][i] * r.denom == of_b[k][i] * r.numer for (k, i), r in ratios.items())
    yield step(related, "A_ki", f"B_ki {factor(sympy.IndexedBase('w'), *sympy.symbols('k i'))}")
    dual = [dot(row, weights) for row in of_b]
    same_signs = all(weights[k] * sum(of_a[k]) == dual[k] for k in indices)
    yield step(same_signs, "W (A^T)^-1 e", "(B^T)^-1 w, so that (A.7) is (3.2)")
    forms = dot(weights, map(sum, of_a)), dot(weights, map(sum, adj_b.to_list()))
    yield step(forms[0] == forms[1] == sum(dual), "<A^-1 w, e> = <B^-1 e, w>", "<(B^T)^-1 w, e>")


def positive_determinant(g: General) -> Step:
    """det B > 0, by an explicit certificate for m = 2 and m = 3."""
    b, s, d = g.b, g.s, g.d
    certificate = d(0, 1)
    if len(b) > 2:
        certificate *= d(0, 2) * d(1, 2) + b[0][2] * b[2][1] * s(1, 2, 0)
        certificate += b[0][1] * s(1, 0, 2) * s(2, 1, 0)
    return g.proves(f"m = {len(b)}: det B", g.determinant(), ">", certificate)


def m_matrix(size: int) -> Iterator[Step]:
    """B^-1 = adj B / det B has nothing positive off its diagonal. It is so for m <= 3 only."""
    g = General(size)
    yield positive_determinant(g)
    adjugate = g.adjugate()
    for i, j in pairs(size):
        others = [g.s(i, k, j) for k in g.indices if k not in (i, j)]
        name = f"m = {size}: -{label('(adj B)', i, j)}"
        yield g.proves(name, -adjugate[i][j], ">=", others[0] if others else g.b[i][j])


def nonsingular(largest: int) -> Iterator[Step]:
    """Bx = 0 has no solution but 0, by induction on m. The certificates reach m = 4.

    A zero in x would make a smaller B singular. Otherwise D^-1 B D with D = diag |x| meets the
    same hypotheses, so up to order and sign x is (1, ..., 1, -1, ..., -1).
    """
    g = General(3)
    scales = [g.positive(label("x", k)) for k in g.indices]
    a = weighted(g.b, scales)
    scaled = g.s(0, 1, 2) * scales[0] / scales[2]
    yield g.proves("after scaling, s_123", a[0][2] - a[0][1] * a[1][2], ">=", scaled)
    yield g.proves("after scaling, d_12", 1 - a[0][1] * a[1][0], ">", g.d(0, 1))
    for size in range(2, largest + 1):
        g = General(size)
        for ones in range(size // 2 + 1):
            x = (1,) * ones + (-1,) * (size - ones)
            yield g.excludes(f"Bx = 0 for x = {x}", [dot(row, x) for row in g.b], _clash(g, ones))


def _clash(g: General, ones: int) -> Expr:
    """A positive quantity that Bx = 0 would make 0."""
    b, s, d = g.b, g.s, g.d
    if ones == 0:
        return sum(b[0])
    if ones == 1:  # row 2, less b_21 times row 1
        return d(0, 1) + sum(s(1, 0, j) for j in g.indices[2:])
    # The rows give d_14 (b_13 - 1) = u and d_23 (b_31 - 1) = v, so that b_13 b_31 >= 1.
    u, v = s(0, 3, 1) + b[0][3] * s(3, 0, 2), s(2, 1, 3) + b[2][1] * s(1, 2, 0)
    return d(0, 3) * d(1, 2) * d(0, 2) + d(1, 2) * u + d(0, 3) * v + u * v


def path_from_identity() -> Iterator[Step]:
    """I + t (B - I) meets the hypotheses for 0 <= t <= 1, so its determinant keeps its sign."""
    g = General(3)
    b, t = g.b, g.nonnegative("t")
    rest = g.nonnegative("r", 1 - t)
    through, around = b[0][1] * b[1][2], b[0][1] * b[1][0]
    moved = t * g.s(0, 1, 2) + t * rest * through
    yield g.proves("at t = 1 - r, s_123", t * b[0][2] - t**2 * through, ">=", moved)
    yield g.proves(
        "at t = 1 - r, d_12", 1 - t**2 * around, ">", g.d(0, 1) + rest * (1 + t) * around
    )


def weights_below_one(size: int) -> Iterator[Step]:
    """(B^-1 e)_1 < 1 under Assumption 2, and so for every index. It is so for m <= 3 only."""
    g = General(size, bounded=True)
    b, c = g.b, g.c
    yield positive_determinant(g)
    certificate = b[0][1] * c(1, 0)
    if size > 2:
        certificate = certificate * c(2, 0) * g.d(1, 2) + c(1, 0) * b[2][0] * g.s(0, 2, 1)
        certificate += c(2, 0) * (b[1][0] + c(1, 0) * c(2, 1)) * g.s(0, 1, 2)
    gap = g.determinant() - sum(g.adjugate()[0])
    yield g.proves(f"m = {size}: (1 - (B^-1 e)_1) det B", gap, ">", certificate)


def eliminations(size: int, eliminate: Callable[[Matrix], Matrix]) -> Iterator[Step]:
    """A step of elimination divides the determinant by the pivot, for any entries."""
    field, *symbols = sympy.field(
        [label("a", *p) for p in product(range(size), repeat=2)], sympy.ZZ
    )
    a = [symbols[i * size : (i + 1) * size] for i in range(size)]

    def determinant(rows: Matrix, scale: Expr) -> Expr:
        cleared = [[(x * scale).numer.exquo((x * scale).denom) for x in row] for row in rows]
        return DomainMatrix(cleared, (len(rows),) * 2, field.ring.to_domain()).charpoly()[-1]

    # Each of the m - 1 rows is cleared of the pivot; charpoly gives (-1)^m det.
    pivot = a[0][0]
    holds = determinant(eliminate(a), pivot) == -determinant(a, 1) * pivot.numer ** (size - 2)
    yield Step(holds, f"m = {size}: a_11 det A^(1)", "det A")


def duality(size: int, bound: Callable[[Matrix, Vector, Vector], Expr]) -> Step:
    """<w, z> <= bound(B, w, y) if z >= 0, Bz <= e and y = (B^T)^-1 w >= 0."""
    g = General(size)
    y, z = g.vector("y"), g.vector("z")
    w = [dot(column, y) for column in transposed(g.b)]
    gap = bound(g.b, w, y) - dot(w, z)
    return g.proves(f"m = {size}: the bound - <w, z>", gap, ">=", dot(y, g.slacks(z, [1] * size)))


def two_by_two(rho: Callable[[Matrix, Vector], Expr]) -> Iterator[Step]:
    """The programme for m = 2: its value is at most rho(B, w) under (3.2), and else one w_k."""
    yield duality(2, lambda b, w, _: rho(b, w))
    g = General(2)
    w, z = g.vector("w"), g.vector("z")
    t, gap = g.slacks(z, [1, 1]), g.positive("g", g.b[1][0] * w[1] - w[0])
    name = "if g = b_21 w_2 - w_1 > 0: w_2 - <w, z>"
    yield g.proves(name, w[1] - dot(w, z), ">=", w[1] * t[1] + gap * z[0])
    inverse_form = dot(w, map(sum, g.adjugate())) / g.determinant()
    yield identity(marked("$<B^-1 e, w>$"), inverse_form, rho(g.b, w))
