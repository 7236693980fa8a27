from typing import TYPE_CHECKING, Annotated

from typer import Option

from numeric.core.errors import InputError
from proofs_check.cli.options import N_HELP, MapOptions, PrecisionOptions
from proofs_check.cli.output import PlotOptions
from proofs_check.cli.registry import command

if TYPE_CHECKING:
    from proofs_check.results.result import Result


@command("Compute", output=PlotOptions)
def iterate(
    model: MapOptions,
    precision: PrecisionOptions,
    n: Annotated[str | None, Option("--n", "-n", help=N_HELP, show_default="1..10")] = None,
    until: Annotated[
        str | None, Option(metavar="RISK", help="Find the first n with at most this risk.")
    ] = None,
) -> "Result":
    """The risk and the decision matrix of the recursive Bayes rule, at any n.

    Example: proofs-check iterate 'normal(-1,1)' 'normal(1,1)' --n 1..5,1e9
    """
    from proofs_check.results import iterate as api

    if until is None:
        return api.iterate(model.read(), "1..10" if n is None else n, **vars(precision))
    if n is not None:
        raise InputError("give --n or --until, not both")
    return api.first_n(model.read(), until, **vars(precision))
