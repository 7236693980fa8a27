from typing import TYPE_CHECKING, Annotated

from typer import Option

from proofs_check.cli.options import N_HELP, MapOptions, PrecisionOptions
from proofs_check.cli.output import PlotOptions
from proofs_check.cli.registry import command

if TYPE_CHECKING:
    from proofs_check.results.result import Result


@command("Compute", output=PlotOptions)
def envelopes(
    model: MapOptions,
    precision: PrecisionOptions,
    n: Annotated[str, Option("--n", "-n", help=N_HELP)] = "1..10",
) -> "Result":
    """y_n between the envelopes of Lemma A.2, as printed and as corrected."""
    from proofs_check.results.envelopes import envelopes

    return envelopes(model.read(), n, **vars(precision))
