from typing import Annotated

from typer import Option

from proofs_check.cli.options import N_HELP, MapOptions, PrecisionOptions
from proofs_check.cli.output import PlotOptions
from proofs_check.cli.registry import command
from proofs_check.results.result import Result


@command("Compute", output=PlotOptions)
def rates(
    model: MapOptions,
    precision: PrecisionOptions,
    n: Annotated[str | None, Option("--n", "-n", help=N_HELP, show_default="up to 1e1000")] = None,
    order: Annotated[
        int | None,
        Option(help="Of the expansion, for a map with a power series.", show_default="3"),
    ] = None,
) -> Result:
    """y_n against the rate formula that applies, as printed and as corrected.

    Example: proofs-check rates --psi 'y - y^2' --y1 1/4 --n 10,1e6
    """
    from proofs_check.results.rates import rates as run

    return run(model.read(), n, order=order, **vars(precision))
