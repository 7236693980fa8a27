"""Every limit on input. A request past one is refused before any work is done."""

HYPOTHESES = 100
DIGITS = 5_000
JUMP_DIGITS = 300
N_DIGITS = 10_000  # n is at most 10^N_DIGITS
ROWS = 2_000_000

PARAMETER_DIGITS = 1_000  # of the numerator or denominator of a parameter
ALPHABET = 10_000  # symbols of a categorical distribution
BINOMIAL_TRIALS = 5_000
BINOMIAL_DIGITS = 50_000  # trials, times the digits of p
POISSON_MEAN = 1_000_000
BETA_SHAPE = 10_000
EXPCOSH_ALPHA = 1_000
GENNORM_SHAPE = 100

EXPRESSION_CHARACTERS = 20_000
EXPRESSION_DEPTH = 100
EXPRESSION_BITS = 100_000  # of any number or degree that a power can build

EXACT_BITS = 4_000_000  # of a fraction under --exact
AUTO_EXACT_BITS = 20_000  # past this, decimal output carries on with enclosures
WORKING_BITS = 1 << 17
STEPPING_SECONDS = 3_600  # estimated, unless the user insists

MODEL_FILE_CHARACTERS = 4_000_000
KINKS = 200  # and zeros, of one density or likelihood ratio
SIGN_CHANGES = 500  # of a formula, such as the slope of a likelihood ratio, between two kinks
FORM_TERMS = 2_000  # in the argument of a function, when a density is multiplied out
FORM_PRODUCTS = 40_000  # terms in one product, when a density is multiplied out
QUADRATURE_WORK = 100  # in trial panels, for one integral and for each bit of its precision
