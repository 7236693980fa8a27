from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from numeric.core.errors import InputError
from proofs_check.cli.options import N_HELP, PrecisionOptions
from proofs_check.cli.output import PlotOptions
from proofs_check.cli.registry import command

if TYPE_CHECKING:
    from proofs_check.results.result import Result

_MODEL_HELP = (
    "Each a model file, or a model in one pair of quotes: 'normal(-1,1) normal(1,1)', "
    "'poisson(1) poisson(2); prior 1/3,2/3' or 'psi y - y^2; y1 1/4'."
)


@command("Publish", output=PlotOptions)
def compare(
    precision: PrecisionOptions,
    models: Annotated[list[str] | None, Argument(metavar="MODEL", help=_MODEL_HELP)] = None,
    files: Annotated[
        list[Path] | None, Option("--model", metavar="FILE", help="A further model, from a file.")
    ] = None,
    n: Annotated[str, Option("--n", "-n", help=N_HELP)] = "1..10",
    quantity: Annotated[Literal["risk", "rho"], Option(help="What to compare.")] = "risk",
    labels: Annotated[
        list[str] | None, Option("--label", help="A column's header; give one for each model.")
    ] = None,
) -> "Result":
    """Several models side by side, over one list of n."""
    from proofs_check.results.compare import GivenModel, compare

    given: list[GivenModel] = [*(models or ()), *(files or ())]
    if labels and not len(given) == len(labels) == len(set(labels)):
        raise InputError(f"give a different --label for each of the {len(given)} models")
    # An ASCII locale leaves the bytes of other letters undecoded.
    labels = [x.encode(errors="surrogateescape").decode(errors="replace") for x in labels or ()]
    named = dict(zip(labels, given, strict=True)) if labels else given
    return compare(named, n, quantity=quantity, **vars(precision))
