"""The bytes of a result file -> a header and rows of cells. Its ending says how it is read."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from io import BytesIO
from itertools import islice
from warnings import catch_warnings

import numpy as np

from numeric.core import limits
from numeric.core.errors import InputError
from proofs_check.validation.delimited import Sheet, grid_of_lines, is_aside, no_header
from proofs_check.validation.records import decode_json, grid_of_records

_STARTS_AS_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*([\[{\]]|[\d.e-]+\s*,))')


def read_grid(data: bytes, ending: str, columns: Sequence[str] | None) -> Sheet:
    """`columns` names the columns in place of any header."""
    if not data.strip():
        raise InputError("it is empty")
    return _READERS.get(ending.lower(), _text)(data, columns)


@contextmanager
def reading_as(kind: str, advice: str) -> Iterator[None]:
    try:
        with catch_warnings(action="ignore"):
            yield
    except Exception:  # the libraries raise almost anything for a damaged file
        raise InputError(f"this is not {kind} that can be read; {advice}") from None


def _text(data: bytes, columns: Sequence[str] | None) -> Sheet:
    with reading_as("UTF-8 text", "save it as CSV in UTF-8, or as .xlsx, .npy or .mat"):
        text = data.replace(b"\0", b"\xff").decode("utf-8-sig")  # zero bytes mean UTF-16
    lines = ["" if line[:3] == "```" else line for line in text.splitlines()]  # Markdown's fences
    content = next((i for i, line in enumerate(lines) if not is_aside(line)), 0)
    if _STARTS_AS_JSON.match("\n".join(lines[content : content + 20])):
        return grid_of_records(decode_json("\n" * content + "\n".join(lines[content:])), columns)
    return grid_of_lines(lines, columns)


def _workbook(data: bytes, columns: Sequence[str] | None) -> Sheet:
    from openpyxl import load_workbook

    sheets = {}
    with (
        reading_as("a workbook", "save it as .xlsx with no password, or as CSV"),
        closing(load_workbook(BytesIO(data), read_only=True, data_only=True)) as book,
    ):
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs state them wrongly
            rows = islice(sheet.iter_rows(), limits.ROWS + limits.PREAMBLE_LINES + 1)
            cells = ((cell_text(c.value, c.number_format) for c in row) for row in rows)
            sheets[sheet.title] = ["\t".join(row) for row in cells]
    if len(filled := [lines for lines in sheets.values() if any(lines)]) == 1:
        return grid_of_lines(filled[0], columns)
    grids = {}
    for title, lines in sheets.items():
        with suppress(InputError):
            grids[title] = grid_of_lines(lines, columns)
    if len(grids) > 1:
        raise InputError(f"the sheets {', '.join(grids)} all hold results; save one by itself")
    if not grids:
        raise no_header()
    return grids.popitem()[1]


def cell_text(value: object, shown_as: str | None) -> str:
    """All the digits stored. A header such as `Risk (%)` must not scale a percentage again."""
    if isinstance(value, float) and "%" in (shown_as or ""):
        return f"{value * 100:.15g}%"
    return "" if value is None else " ".join(str(value).split())


def _numpy(data: bytes, columns: Sequence[str] | None) -> Sheet:
    with reading_as("an array of numbers", "write it with numpy.save, and no Python objects"):
        loaded = np.load(BytesIO(data), allow_pickle=False)
        found = _plain(loaded if isinstance(loaded, np.ndarray) else dict(loaded))
    return grid_of_records(found, columns)


def _matlab(data: bytes, columns: Sequence[str] | None) -> Sheet:
    from scipy.io import loadmat

    with reading_as("a MAT-file", "write it with save -v7, and with arrays in place of tables"):
        variables = loadmat(BytesIO(data), simplify_cells=True)
        # MATLAB stacks matrices along the last axis.
        found = _plain({k: x for k, x in variables.items() if not k.startswith("__")}, stack=-1)
    return grid_of_records(found, columns)


def _plain(x: object, stack: int = 0) -> object:
    """Arrays as lists, and named fields as columns. A lone variable stands for the whole."""
    if isinstance(x, np.ndarray):
        if x.dtype.names:
            return _plain({name: x[name] for name in x.dtype.names})
        is_stack = x.ndim == 3 and x.shape[stack + 1] == x.shape[stack + 2]
        return (np.moveaxis(x, stack, 0) if is_stack else x).tolist()
    if isinstance(x, dict):
        plain = {name: _plain(value, stack) for name, value in x.items()}
        return plain.popitem()[1] if len(plain) == 1 else plain
    return x


_READERS: dict[str, Callable[[bytes, Sequence[str] | None], Sheet]] = {
    **{".xlsx": _workbook, ".xlsm": _workbook},
    **{".npy": _numpy, ".npz": _numpy, ".mat": _matlab},
}
