"""What there is to say, in no format: formulas, prose and tables."""

from proofs_check.document.cells import (
    Cell,
    Command,
    Label,
    ModelName,
    Prose,
    Text,
    is_matrix,
    is_number,
    listed,
    marked,
    printable,
    prose,
)
from proofs_check.document.models import model_arguments, model_name
from proofs_check.document.style import Style
from proofs_check.document.table import (
    ACCURACY_COLUMN,
    N_COLUMN,
    Column,
    Fact,
    Strip,
    Table,
    record,
)
from proofs_check.document.typesetting import Math, formula

__all__ = [
    "ACCURACY_COLUMN",
    "N_COLUMN",
    "Cell",
    "Column",
    "Command",
    "Fact",
    "Label",
    "Math",
    "ModelName",
    "Prose",
    "Strip",
    "Style",
    "Table",
    "Text",
    "formula",
    "is_matrix",
    "is_number",
    "listed",
    "marked",
    "model_arguments",
    "model_name",
    "printable",
    "prose",
    "record",
]
