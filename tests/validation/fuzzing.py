"""Damaged result files. For a long run: `python -m tests.validation.fuzzing 200000`."""

import io
import json
import random
import sys

from numeric.core.errors import InputError
from proofs_check.validation.comparison import Judge
from proofs_check.validation.reading import read_results
from tests.validation.support import OUTPUTS

SAMPLES = [path.read_bytes()[:160] for path in sorted(OUTPUTS.iterdir())] + [
    json.dumps(data).encode()
    for data in (
        {"rows": [{"n": "2", "risk": "3/16", "matrix": [["0.8", 0.2], [None, 1e-5]]}]},
        {"n": [1, 2], "risk": [0.25, 0.1], "matrix": [[[1, 0], [0, 1]], [[1, 0], [0, 1]]]},
        {"n": {"0": 1}, "y": {"0": 0.5}},
        {"columns": ["n", "rho"], "data": [[1, 0.75]]},
        [["n", "y12"], [1, 0.25]],
    )
]
PIECES = [
    *(bytes([byte]) for byte in b"\t\n\r ,;|\"'#%/.-+e0159[]{}:^\0\xff"),
    *(b"NA", b"null", b"true", b"[]", b"{}", b'"n"', b"n", b"risk", b"y1_2", b"y999", b'"matrix"'),
    *(b"e999999999", b"e-99999999999999999999", b"/0", b"9" * 5000, b"^9^9", b"*^-3"),
    *(text.encode() for text in ("−", "٣", "²", "\u2028", "\xa0", "ρ", "İ", "ſ", "\\ud800")),
]


def _json_value(rng, depth=0):
    keys = ["n", "risk", "matrix", "y", "rows", "data", "columns"]
    kind = rng.randrange(3 if depth < 4 else 1)
    if kind == 0:
        return rng.choice([1, 2, 0.5, None, True, "", *keys[:2]])
    items = [_json_value(rng, depth + 1) for _ in range(rng.randrange(4))]
    return items if kind == 1 else {rng.choice(keys): item for item in items}


def _damaged(rng):
    if rng.random() < 0.2:
        return json.dumps(_json_value(rng)).encode()
    data = rng.choice(SAMPLES)
    for _ in range(rng.choice([1, 1, 2, 4])):
        at = rng.randrange(len(data) + 1)
        data = (
            data[:at]
            + rng.choice(PIECES if rng.random() < 0.6 else [b"", b"7"])
            + data[at + rng.choice([0, 0, 1, 5]) :]
        )
    return data


def fuzz(rng, count):
    """How many inputs were read and compared, and how many were refused in one line."""
    read, judge = 0, Judge.of(1e-9, 15)
    for _ in range(count):
        data, columns = _damaged(rng), rng.choice([None, None, None, "n,risk"])
        try:
            results = read_results(io.BytesIO(data), 2, columns)
            right = {column.name: 1 for column in results.columns}
            judge.compare(results, dict.fromkeys(results.ns, right))
            read += 1
        except InputError as error:
            if "\n" in str(error):
                raise
        except Exception as error:
            error.add_note(f"the input was {data[:400]!r}, with columns {columns}")
            raise
    return read, count - read


if __name__ == "__main__":
    print("read, refused:", fuzz(random.Random(int(sys.argv[1])), int(sys.argv[1])))
