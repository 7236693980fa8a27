MUTANTS = {
    "eq-2.3": lambda moves, y, k, i: sum(chance * y[i][j] for j, chance in enumerate(moves)),
    "eq-2.3-simulated": lambda y, k, j: y[j][k],
}
