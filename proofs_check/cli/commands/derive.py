from typing import Annotated

from typer import Option

from proofs_check.cli.options import MapOptions
from proofs_check.cli.output import PlotOptions
from proofs_check.cli.registry import command
from proofs_check.results.result import Result


@command("Check the papers", output=PlotOptions)
def derive(
    model: MapOptions,
    digits: Annotated[int, Option(help="Significant digits of the constants.")] = 15,
) -> Result:
    """Derive psi, its derivatives and the rate; without a model, for an abstract F.

    Example: proofs-check derive --psi 'y - y^2' --y1 1/4
    """
    from proofs_check.results.derive import derive as run

    return run(model.read() if model.given else None, digits=digits)
