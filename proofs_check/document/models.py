"""A model as a sentence names it, and as a command does."""

from numeric.calculus.counts import number_text
from numeric.calculus.expression import Expression
from numeric.families.base import Distribution
from numeric.model.model import Model
from numeric.scalar.maps import Psi
from proofs_check.document.cells import Cell, ModelName, Text, prose
from proofs_check.document.typesetting import Math, formula

_LONGEST_FORMULA = 160  # characters; a longer one reads better as it was typed
_IN_OUR_NOTATION = {
    "gamma": "Gamma",
    "beta": "B",
    "−": "-",
    "–": "-",
    "×": "*",
    "·": "*",
    "π": "pi",
}


def model_name(model: Model | Psi) -> ModelName:
    """The text of `str(model)`, with the formula of a map or of a density typeset."""
    if isinstance(model, Psi):
        start = number_text(model.y1)
        psi = _typeset(model.expression, "psi(y) = ")
        return ModelName((psi, "; ", Math(f"y1 = {start}", formula(f"y_1 = {start}").latex)))
    parts = [part for law in model.hypotheses for part in (" vs ", _law(law))]
    options = (f"; {name} {value}" for name, value in model.options().items())
    return ModelName((*parts[1:], *options))


def model_arguments(model: Model | Psi) -> list[str]:
    """The words that name the model on the command line, unquoted."""
    if isinstance(model, Psi):
        return ["--psi", str(model.expression), "--y1", number_text(model.y1)]
    options = [word for name, value in model.options().items() for word in (f"--{name}", value)]
    return [*map(str, model.hypotheses), *options]


def _law(law: Distribution) -> Cell:
    if not law.parameters or not isinstance(first := law.parameters[0], Expression):
        return str(law)
    before, _, after = str(law).partition(f"({first}")
    return prose(f"{before}(", _typeset(first), after) if after else before


def _typeset(expression: Expression, lead: str = "") -> Text:
    if len(expression.text) > _LONGEST_FORMULA:
        return lead + expression.text
    written = "".join(expression.text.lower().split())
    for typed, ours in _IN_OUR_NOTATION.items():
        written = written.replace(typed, ours)
    return Math(lead + expression.text, formula(lead + written).latex)
