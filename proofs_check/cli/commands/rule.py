"""proofs-check rule"""

from typing import Annotated

from typer import Option

from proofs_check.cli.options import N_HELP, ModelOptions, PrecisionOptions
from proofs_check.cli.output import PlotOptions
from proofs_check.cli.registry import command
from proofs_check.results.result import Result


@command("Compute", output=PlotOptions)
def rule(
    model: ModelOptions,
    precision: PrecisionOptions,
    n: Annotated[str, Option("--n", "-n", metavar="LIST", help=N_HELP)] = "1..5",
) -> Result:
    """The decision regions of the recursive Bayes rule, at any n.

    Example: proofs-check rule 'normal(-1,1)' 'normal(1,1)' --n 1..3,1e9
    """
    from proofs_check.results.rule import rule

    return rule(model.model(), n, **vars(precision))
