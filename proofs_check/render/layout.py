"""A table as flat columns, and those columns in blocks that fit a width."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import replace

from numeric.core.value import Value
from proofs_check.document import (
    Cell,
    Column,
    Fact,
    Math,
    Prose,
    Strip,
    Table,
    Text,
    formula,
    is_matrix,
    is_number,
    prose,
)

_MATRIX_ROW = Column("k", Math("k", "k"))
_ACCURACY_NOTES = {
    "exact": "The entries are computed exactly, and rounded to the digits shown.",
    "certified": "The entries are certified: each is within one unit of its last digit.",
    "estimated": "The entries are estimated: two precisions agree on the digits shown.",
}


def main_place(tables: Sequence[Table]) -> int:
    """Which is the main table: the first with rows, or else the first."""
    return next((place for place, table in enumerate(tables) if table.rows), 0)


def strips(table: Table) -> list[Strip]:
    """The columns as they are given; there are none without rows."""
    if not table.rows:
        return []
    parts = Strip(table.columns[0], list(map(tuple, table.rows))).entries()
    return [Strip(column, part.cells) for column, part in zip(table.columns, parts, strict=True)]


def flat_strips(table: Table) -> list[Strip]:
    """Every column, with vectors and matrices spread out: one line to a row."""
    return [flat for strip in strips(table) for flat in _spread(strip)]


def shown_strips(table: Table) -> list[Strip]:
    """The columns for people. A matrix larger than 2 by 2 takes a line for each of its rows."""
    shown = [strip for strip in strips(table) if not strip.column.machine_only]
    heights = [len(c) if s.column.spread and is_matrix(c := _sample(s)) else 0 for s in shown]
    if (height := max(heights, default=0)) <= 2:
        return [flat for strip in shown for flat in _spread(strip)]
    stacked: list[Strip] = []
    for (column, cells), rows in zip(shown, heights, strict=True):
        if rows:
            lines = [_entry(cell, k) for cell in cells for k in range(height)]
            stacked += _spread(Strip(column, lines), row="k")
        else:
            lines = [None if k else cell for cell in cells for k in range(height)]
            stacked += _spread(Strip(column, lines))
    place = next(i for i, strip in enumerate(stacked) if strip.column.spread)
    counter = Strip(_MATRIX_ROW, [*range(1, height + 1)] * len(table.rows))
    return [*stacked[:place], counter, *stacked[place:]]


def without_repeats(strips: list[Strip], fractions: bool) -> tuple[list[Strip], list[Text]]:
    """The columns that a paper would print, and notes in place of those that say little."""
    strips = [strip for strip in strips if any(x is not None and x != "" for x in strip.cells)]
    strips, equations = without_copies(strips)
    strips, accuracy = _without_constant_accuracy(strips, fractions)
    return strips, [*accuracy, *equations]


def _without_constant_accuracy(
    strips: list[Strip], fractions: bool
) -> tuple[list[Strip], list[str]]:
    """A column that says the same of every row makes way for a note, if it is true of them all."""
    said = set().union(*(cells for column, cells in strips if column.key == "accuracy")) - {None}
    found = {getattr(x, "accuracy", None) for s in strips if Value in s.kinds for x in s.cells}
    sampled = any(float in strip.kinds for strip in strips)
    word = str(said.pop()) if len(said) == 1 else ""
    if word not in _ACCURACY_NOTES or sampled or not found <= {word, "exact", None}:
        return strips, []
    note = "The entries are exact." if word == "exact" and fractions else _ACCURACY_NOTES[word]
    return [strip for strip in strips if strip.column.key != "accuracy"], [note]


def without_copies(strips: list[Strip]) -> tuple[list[Strip], list[Prose]]:
    """A matrix whose entries all repeat other columns, as by symmetry, makes way for a note."""
    kept = [strip for strip in strips if not strip.column.spread]
    copies: dict[int, list[Cell]] = {}
    for column, cells in (strip for strip in strips if strip.column.spread):
        twins = (i for i, other in enumerate(kept) if all(map(operator.is_, cells, other.cells)))
        if (twin := next(twins, None)) is None or not isinstance(cells[0], Value):
            return strips, []
        copies.setdefault(twin, []).extend((column.header, " = "))
    equations = [x for i, names in copies.items() for x in (" and ", *names, kept[i].column.header)]
    return kept, [prose("Here ", *equations[1:], ".")] if equations else []


def group_starts(strips: Sequence[Strip]) -> list[int]:
    """The lines on which a further row begins, where a row takes a line for each k."""
    counters = (cells for column, cells in strips if column is _MATRIX_ROW)
    return [line for cells in counters for line, k in enumerate(cells) if line and k == 1]


def shown_facts(table: Table) -> list[Fact]:
    return [f for f in table.facts if not f.column.machine_only and f.cell is not None]


def joint(fact: Fact) -> str:
    """What stands between a fact's name and its value: a symbol equals its number."""
    is_value = is_number(fact.cell) or isinstance(fact.cell, tuple)
    is_value |= isinstance(fact.cell, Math) and not set(fact.cell.text) & set("=~<>")
    return " = " if is_value and isinstance(fact.column.header, Math) else ": "


def _sample(strip: Strip) -> Cell:
    return next((cell for cell in strip.cells if cell is not None), None)


def _entry(cell: Cell, index: int) -> Cell:
    return cell[index] if isinstance(cell, tuple) and index < len(cell) else None


def _spread(strip: Strip, row: str = "") -> Iterator[Strip]:
    column, sample = strip.column, _sample(strip)
    if not column.spread or not isinstance(sample, tuple):
        yield strip
        return
    size = len(parts := strip.entries())
    for index, part in enumerate(parts):
        if is_matrix(sample):
            yield from _spread(part, str(index + 1))
            continue
        indices = [row, str(index + 1)] if row else [str(index + 1)]
        key = column.spread + ("_" if size > 9 else "").join(indices)
        subscript = f"({','.join(indices)})" if size > 9 else "".join(indices)
        symbol = f"{column.spread}_{subscript}"
        header = Math(symbol if row == "k" else key, formula(symbol).latex)
        yield Strip(replace(column, key=key, header=header), part.cells)


def blocks(
    strips: Sequence[Strip], widths: Sequence[float], room: float, gap: float
) -> list[list[int]]:
    """The columns' indices in the fewest, evenest runs that fit. Each repeats what names a row."""

    def within(limit: float) -> list[list[int]]:
        names, runs = [0], [[0]]
        for index in range(1, len(widths)):
            needed = sum(widths[i] + gap for i in runs[-1]) + widths[index]
            if strips[index].column is _MATRIX_ROW:
                names.append(index)
                needed += gap + widths[index + 1]
            if needed > limit and set(runs[-1]) - set(names):
                runs.append([name for name in names if name < index])
            runs[-1].append(index)
        return runs

    fewest = len(within(room))
    trials = (within(room * share / 20) for share in range(10, 21))
    return next(runs for runs in trials if len(runs) == fewest)


def share_out(
    least: Sequence[float], most: Sequence[float], room: float, usual: Sequence[float] = ()
) -> list[float]:
    """Widths between the least and the most, which fill the room: equally, or as `usual` has it."""
    shares = [x / max(usual) for x in usual] or [1] * len(most)
    low, high = 0.0, max(most) / min(shares)

    def capped(cap: float) -> list[float]:
        return [max(a, min(b, cap * x)) for a, b, x in zip(least, most, shares, strict=True)]

    if sum(most) <= room:
        return list(most)
    while high - low > 0.01:
        middle = (low + high) / 2
        low, high = (middle, high) if sum(capped(middle)) <= room else (low, middle)
    return capped(low)
