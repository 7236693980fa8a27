"""Only a result or an `InputError` may come out of a parser. FUZZ_CASES=100000 runs it longer."""

import contextlib
import os
import random

import pytest

from numeric.calculus.counts import parse_counts
from numeric.calculus.expression import parse_expression
from numeric.core.errors import InputError
from numeric.families.notation import parse_distribution
from numeric.model.model import parse_priors
from numeric.model_file import read_model

CASES = int(os.environ.get("FUZZ_CASES", 500))
WORDS = """0 1 2 9 10 007 .5 1e3 1e-400 1e99999 9^9 1/3 1/0 x y e pi inf nan true
    + - * / ^ ** ( ) (( )) , .. . ; [ ] = " ' # % ! \\ _ : { j
    exp( log( sqrt( abs( cosh( normal( gennorm( binomial( categorical( beta("""
PIECES = [*WORDS.split(), " ", "\n", "\t", "\0", "−", "²", "٣", "\ufeff", "\U0001d465"]


def from_file(text, folder):
    (folder / "model.toml").write_text(text, encoding="utf-8")
    return read_model(folder / "model.toml")


PARSERS = {
    "expression": (
        lambda text, _: parse_expression(text, "x"),
        ["x - x^3/(2*abs(log(x)))", "exp(-x^2/2)/sqrt(2*pi)", "(1+x)^(1/3)^2"],
    ),
    "hypothesis": (
        lambda text, _: str(parse_distribution(text)),
        ["normal(-1,1)", "categorical(1/2,0.25,1/4)", "binomial(10,0.3)", "density(2*x,0,1)"],
    ),
    "counts": (lambda text, _: parse_counts(text), ["1..10,100,1e9", "10^30, 5..50..5"]),
    "priors": (lambda text, _: parse_priors(text, 2), ["1/3,2/3", "0.25 0.75"]),
    "model file": (
        from_file,
        [
            'hypotheses = ["normal(0,1)", "normal(1,1)"]\nprior = [0.3, "7/10"]\nties = "keep"\n',
            'version = 1\npsi = "y - y^2"\ny1 = 0.25\n',
        ],
    ),
}


@pytest.mark.parametrize("name", PARSERS)
def test_damaged_input_gives_a_result_or_a_refusal(name, tmp_path):
    parse, samples = PARSERS[name]
    rng, read = random.Random(name), 0
    for _ in range(CASES):
        text = rng.choice(samples)
        for _ in range(rng.choice([1, 1, 2, 3, 8])):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice([*PIECES, ""]) + text[at + rng.choice([0, 0, 1, 3]) :]
        with contextlib.suppress(InputError):
            parse(text, tmp_path)
            read += 1
    assert 0 < read < CASES
