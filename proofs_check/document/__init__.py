"""What there is to say, in no format: formulas, prose and tables."""

from proofs_check.document.cells import (
    Cell,
    Command,
    Prose,
    Text,
    is_matrix,
    is_number,
    marked,
    prose,
)
from proofs_check.document.table import ACCURACY_COLUMN, N_COLUMN, Column, Fact, Strip, Table
from proofs_check.document.typesetting import Math, formula

__all__ = [
    "ACCURACY_COLUMN",
    "N_COLUMN",
    "Cell",
    "Column",
    "Command",
    "Fact",
    "Math",
    "Prose",
    "Strip",
    "Table",
    "Text",
    "formula",
    "is_matrix",
    "is_number",
    "marked",
    "prose",
]
