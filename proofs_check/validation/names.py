"""The names of the quantities in a result file."""

import re

from numeric.core.errors import InputError, quoted

_SCALAR = re.compile(r"(?:bayes[ _.]?)?(risk|rho|y)(?:[ _.]?n|[(\[]n[)\]])?")
_ENTRY = re.compile(r"y[ _.(\[{]*(\d{1,6})(?:[ _.,;\]\[]+(\d{1,3}))?[.)\]}]*", re.ASCII)


def entry_name(k: int, j: int, size: int, letter: str = "y") -> str:
    """The name of a matrix's entry [k][j]: y12, or y1_12 where an index can have two digits."""
    return f"{letter}{k + 1}{'_' * (size > 9)}{j + 1}"


def _plain(header: str) -> str:
    return header.strip().lower().replace("ρ", "rho")


def is_count(header: str) -> bool:
    return _plain(header) == "n"


def is_quantity(header: str) -> bool:
    name = _plain(header)
    entry = _ENTRY.fullmatch(name)
    return bool(_SCALAR.fullmatch(name) or (entry and (entry[2] or len(entry[1]) > 1)))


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
