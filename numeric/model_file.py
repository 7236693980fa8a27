"""A model written in a TOML file."""

import re
import tomllib
from os import PathLike
from pathlib import Path
from typing import cast

from numeric.calculus.counts import integer_text
from numeric.core import limits
from numeric.core.errors import InputError, quoted, unknown
from numeric.model.model import Model, Ties
from numeric.scalar.maps import Psi

_VERSION = 1
_KEYS = ("hypotheses", "prior", "priors", "ties", "psi", "y1", "version")


def read_model(path: str | PathLike[str]) -> Model | Psi:
    """The model in a TOML file: `hypotheses` with optional `prior` and `ties`, or `psi` and `y1`.

    Decimals are exact, so `prior = [0.1, 0.9]` sums to 1.
    """
    try:
        return _model(_entries(Path(path)))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _entries(path: Path) -> dict[str, object]:
    """The file's keys in lower case, with `priors` as `prior`. A decimal stays text."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limits.MODEL_FILE_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text; save it as UTF-8") from None
    if len(text) > limits.MODEL_FILE_CHARACTERS:
        raise InputError(f"a model file is limited to {limits.MODEL_FILE_CHARACTERS:,} characters")
    try:
        table = tomllib.loads(text, parse_float=lambda decimal: decimal.replace("_", ""))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"it is not TOML: {_explained(error, text)}") from None
    except (RecursionError, ValueError):
        raise InputError("a value in it is too long or too deeply nested") from None
    entries: dict[str, object] = {}
    for key, value in table.items():
        if key.lower() not in _KEYS:
            raise unknown("key", key, _KEYS)
        name = "prior" if key.lower() == "priors" else key.lower()
        if name in entries:
            raise InputError(f"{name} is given twice")
        entries[name] = value
    return entries


def _explained(error: tomllib.TOMLDecodeError, text: str) -> str:
    """With the line quoted, which shows up invisible characters."""
    if not (place := re.search(r"at line (\d+), column (\d+)\)$", str(error))):
        return str(error)
    line = text.split("\n")[int(place[1]) - 1]
    hint = '; text and fractions go in straight quotes, as in "1/3"' * ("=" in line or "(" in line)
    return f"{error} in {quoted(line[max(int(place[2]) - 30, 0) :])}{hint}"


def _model(entries: dict[str, object]) -> Model | Psi:
    version = _text("version", entries.pop("version", _VERSION))
    if version not in (f"{_VERSION}", f"{_VERSION}.0"):
        raise InputError(
            f"version {quoted(version)} is not known; the format is version {_VERSION}"
        )
    if entries.keys() & {"psi", "y1"}:
        if entries.keys() != {"psi", "y1"}:
            raise InputError("psi and y1 go together, and without hypotheses, prior or ties")
        return Psi(_text("psi", entries["psi"]), _text("y1", entries["y1"]))
    if not isinstance(hypotheses := entries.get("hypotheses"), list):
        raise InputError('it needs a list such as hypotheses = ["normal(0,1)", "normal(1,1)"]')
    prior = entries.get("prior")
    if isinstance(prior, list):
        prior = [_text("each prior", weight) for weight in prior]
    elif prior is not None:
        prior = _text("prior", prior)
    ties = cast(Ties, _text("ties", entries["ties"]).lower()) if "ties" in entries else None
    return Model([_text("each hypothesis", h) for h in hypotheses], prior=prior, ties=ties)


def _text(what: str, value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"{what} must be text or a number, not {quoted(str(value))}")
    if isinstance(value, int):
        return integer_text(value)
    return value.strip()
