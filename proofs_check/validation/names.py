"""The names of the quantities in a result file."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import chain
from typing import TypeVar

from numeric.core.errors import InputError, quoted

T = TypeVar("T")

_SCALAR = re.compile(r"(?:bayes[ _.]?)?(risk|rho|y)(?:[ _.]?n|[(\[]n[)\]])?")
_ENTRY = re.compile(r"y[ _.(\[{]*(\d{1,6})(?:[ _.,;\]\[]+(\d{1,3}))?[.)\]}]*", re.ASCII)
_PERCENT = re.compile(r"[ _.,/]*[(\[]?(?:in )?(?:%|pct|per ?cent(?:age)?)[)\]]?")
_MENTION = re.compile(r"risk|(?<![a-z])(?:rho|y[_\[(]?\d+[_,;]?\d+|y(?=_n))(?![a-z])", re.ASCII)
# Words which say that a column is about a result, and is not one.
_ABOUT = re.compile(
    r"se|sd|sem|std\w*|var|variance|ci|lo|hi|low(er)?|high|upper|bound|diff\w*|abs\w*|rel\w*|tol|time"
)
_ERROR_WORDS = {"error", "err", "pe", "loss", "misclassification"}


def entry_name(k: int, j: int, size: int, letter: str = "y") -> str:
    """The name of a matrix's entry [k][j]: y12, or y1_12 where an index can have two digits."""
    return f"{letter}{k + 1}{'_' * (size > 9)}{j + 1}"


@cache
def entry_names(size: int, letter: str = "y") -> list[str]:
    return [entry_name(k, j, size, letter) for k in range(size) for j in range(size)]


def entries(matrix: Sequence[Iterable[T]], letter: str = "y") -> dict[str, T]:
    """A matrix's entries under their names."""
    return dict(zip(entry_names(len(matrix), letter), chain(*matrix), strict=True))


def _plain(header: str) -> str:
    return _PERCENT.sub("", header.lower()).strip().replace("ρ", "rho")


def is_percent(header: str) -> bool:
    return bool(_PERCENT.search(header.lower()))


def is_count(header: str) -> bool:
    return _plain(header) == "n"


def is_quantity(header: str) -> bool:
    name = _plain(header)
    entry = _ENTRY.fullmatch(name)
    return bool(_SCALAR.fullmatch(name) or (entry and (entry[2] or len(entry[1]) > 1)))


def is_header(cells: Sequence[str]) -> bool:
    return any(map(is_count, cells)) and any(map(is_quantity, cells))


def resembled(header: str, has_risk: bool) -> str | None:
    """The quantity that another header seems to mean. Beside a risk, `error` is that risk's.

    >>> [resembled(x, True) for x in ("my_risk", "rsik", "P(error)", "error", "risk_se")]
    ['risk', 'risk', 'risk', None, None]
    """
    words = set(re.findall(r"[a-z]+", name := _plain(header)))
    if any(map(_ABOUT.fullmatch, words)):
        return None
    if mention := _MENTION.search(name):
        return None if words & {"error", "err"} else mention[0]
    is_error = words & _ERROR_WORDS and (len(words) > 1 or not has_risk)
    if is_error or get_close_matches("risk", [word for word in words if len(word) > 2], 1, 0.75):
        return "risk"
    return "rho" if words & {"correct", "accuracy"} else None


def quantity_name(header: str, size: int) -> str:
    """Our name for a header that `is_quantity`, in a model with `size` hypotheses."""
    name = _plain(header)
    if scalar := _SCALAR.fullmatch(name):
        return scalar[1]
    first, second = (_ENTRY.findall(name))[0]
    cuts = [(first[:cut], first[cut:]) for cut in range(1, len(first))]
    readings = {
        (int(k), int(j))
        for k, j in ([(first, second)] if second else cuts)
        if 1 <= int(k) <= size
        and 1 <= int(j) <= size
        and (len(k) == len(j) or "0" not in k[0] + j[0])
    }
    if len(readings) > 1:
        raise InputError(f"the column {quoted(header)} is ambiguous; name it as y1_11 or y11_1")
    if not readings:
        corners = f"{entry_name(0, 0, size)} to {entry_name(size - 1, size - 1, size)}"
        raise InputError(f"the column {quoted(header)} is not in this model's matrix, {corners}")
    k, j = readings.pop()
    return entry_name(k - 1, j - 1, size)
