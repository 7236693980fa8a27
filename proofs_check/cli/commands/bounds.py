from typing import Annotated

from typer import Option

from proofs_check.cli.options import N_HELP, ModelOptions, PrecisionOptions
from proofs_check.cli.output import PlotOptions
from proofs_check.cli.registry import command
from proofs_check.results.result import Result


@command("Compute", output=PlotOptions)
def bounds(
    model: ModelOptions,
    precision: PrecisionOptions,
    n: Annotated[
        str | None,
        Option("--n", "-n", help=f"{N_HELP} The risk there is set beside the bounds."),
    ] = None,
) -> Result:
    """The matrix B, the bounds of Section 3, and whether the rule is consistent.

    Example: proofs-check bounds 'laplace(0,1)' 'laplace(1,1)' --n 1..3
    """
    from proofs_check.results.bounds import bounds

    return bounds(model.model(), n, **vars(precision))
