from fractions import Fraction

MUTANTS = {"first-error": Fraction(1, 5), "no-exponential-rate": Fraction(1, 2)}
