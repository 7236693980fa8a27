"""Right results pass in every style of printing, and fail with one value a little off."""

import random
from decimal import ROUND_DOWN, Decimal

import pytest

from numeric.model.model import Model
from proofs_check.validation import verdict
from tests.validation.support import A, B, judged, risks, table


def to_width(x, width):
    """As many digits as fit, in whichever notation holds more."""
    texts = (
        f"{x:.{digits}{kind}}".replace("E-0", "E-") for kind in "fE" for digits in range(width)
    )
    return min((t for t in texts if len(t) <= width), key=lambda t: Decimal(t).as_tuple().exponent)


def general(x, digits):
    """A spreadsheet's General: nine decimals, and an exponent where they would be too few."""
    return f"{x:.9f}".rstrip("0") if x >= 1e-4 else f"{x:.{digits - 1}E}"


def cut(x, k):
    return f"{Decimal(x).quantize(Decimal(10) ** -k, ROUND_DOWN):f}"


# A style gives the text of x at the precision k, and the text that shows where it was rounded.
FIXED, DIGITS = (lambda x, k: f"{x:.{k}f}"), (lambda x, k: f"{x:.{k - 1}e}")
STYLES = {
    "round": (lambda x, k: repr(round(x, k)), FIXED),
    "%f": (FIXED, FIXED),
    "%e": (DIGITS, DIGITS),
    "%g": (lambda x, k: f"{x:.{k}g}", DIGITS),
    "%.18e after round": (lambda x, k: f"{round(x, k):.18e}", FIXED),
    "%.18e after %g": (lambda x, k: f"{float(DIGITS(x, k)):.18e}", DIGITS),
    "%.17g after round": (lambda x, k: f"{round(x, k):.17g}", FIXED),
    "%.10f after round": (lambda x, k: f"{round(x, k):.10f}", FIXED),
    "rounded twice": (lambda x, k: FIXED(round(x, k + 1), k), FIXED),
    "cut off": (cut, cut),
    "fixed width": (lambda x, k: to_width(x, k + 4),) * 2,
    "General": (
        lambda x, k: general(x, 3 + 3 * (k % 2)),
        lambda x, k: FIXED(x, 9) if x >= 1e-4 else general(x, 3 + 3 * (k % 2)),
    ),
}


def trials(style, seed, count):
    """A model, its right texts, a row, and that row's text when off by three units."""
    rng, (write, ruler) = random.Random(seed), STYLES[style]
    for _ in range(count):
        prior = rng.choice([None, "0.3,0.7"])
        model = Model("normal(0,1)", f"normal({rng.randint(10, 70)}/10,1)", prior=prior)
        values, k = risks(model, range(1, rng.randint(3, 25))), rng.randint(5, 8)
        row = rng.randrange(len(values))
        shown = Decimal(ruler(values[row], k))
        change = Decimal(rng.choice([3, -3])).scaleb(shown.as_tuple().exponent)
        off = float(shown + (change if shown + change > 0 else abs(change))) * (1 + 1e-13)
        yield model, values, [write(x, k) for x in values], row, write(off, k)


def is_right_in_some_style(texts, values):
    """An error can end in a zero that is dropped, and leave the right numbers of another style."""
    return any(
        all(float(text) == float(write(x, k)) for text, x in zip(texts, values, strict=True))
        for write, _ in STYLES.values()
        for k in range(3, 16)
    )


def misjudged(style, seed, count):
    """The right files that fail, and the wrong ones that pass."""
    for model, values, texts, row, off in trials(style, seed, count):
        if not judged(table(texts, "{}"), model, rtol=1e-12).passed:
            yield "right", texts
        texts[row] = off
        passed = judged(table(texts, "{}"), model, rtol=1e-12).passed
        if passed and not is_right_in_some_style(texts, values):
            yield row, texts


@pytest.mark.parametrize("style", STYLES)
def test_right_files_pass_and_one_value_off_by_three_units_fails(style, monkeypatch):
    monkeypatch.setattr(verdict, "diagnose", lambda *_: [])  # which would take most of the time
    assert list(misjudged(style, seed=1, count=25)) == []


@pytest.mark.parametrize(
    ("texts", "model", "printed"),
    [
        ("0.253004 0.221426 0.200473 0.185168 0.17331", A, None),  # 0.173313, right to its own 5
        ("0.25300 0.22142 0.20047 0.18517", A, None),  # cut off in one row, rounded in another
        ("0.250000000000", A, None),
        ("0.250000 0.220000", A, "2 digits"),
        ("0.253004000000", A, "6 digits"),
        ("3.16712e-05 1.67671e-07 4.72467e-09 3.36569e-10 4.28246e-11 8.06433e-12 0", B, None),
        ("3.2e-05 0.0 0.0", B, "6 decimals"),
        ("3.200000000000000000e-05 0.000000000000000000e+00", B, None),
    ],
)
def test_what_a_column_shows_of_its_rounding(texts, model, printed):
    result = judged(table(texts.split(), "{}"), model)
    assert (str(result.quantities[0].printing) if result.passed else None) == printed


def test_the_noise_of_a_subtraction_is_no_digit():
    values = [1 - round(1 - x, 6) for x in risks(A, range(1, 21))]
    assert max(len(repr(x)) for x in values) > 17
    assert judged(table(values), A).passed


def test_a_whole_unit_is_never_lost_by_cutting():
    assert not judged("n,risk\n1,0.34\n2,0.34", Model("bernoulli(.65)", "bernoulli(.35)")).passed


def test_many_digits_are_not_taken_for_a_double():
    text = f"n,risk\n1,{Decimal(1) / 4 + Decimal(1) / 8 + Decimal('1e-20'):.25f}1"
    assert not judged(text, Model("exponential(1)", "exponential(2)"), rtol=1e-22).passed
    assert judged(text, Model("exponential(1)", "exponential(2)"), rtol=1e-18).passed
