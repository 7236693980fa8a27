from dataclasses import replace
from typing import Annotated

from typer import Option

from proofs_check.cli.options import ModelOptions, PrecisionOptions
from proofs_check.cli.output import PlotOptions
from proofs_check.cli.registry import command
from proofs_check.results.result import Result

_LOSS_HELP = "A row for each hypothesis and a column for each decision; '0,1;1,0' for two."


@command("Compute", output=PlotOptions)
def experience(
    model: ModelOptions,
    precision: PrecisionOptions,
    n: Annotated[
        str, Option("--n", "-n", metavar="LIST", help="The numbers of problems to report at.")
    ] = "1,10,100,1000,1e4,1e5",
    loss: Annotated[str | None, Option(metavar="ROW;ROW", help=_LOSS_HELP)] = None,
    observations: Annotated[int, Option("--observations", help="The most in one problem.")] = 1,
    cost: Annotated[str, Option(metavar="C", help="The cost of each observation.")] = "0",
    seed: Annotated[int, Option(help="The seed of the simulation.")] = 0,
) -> Result:
    """Fabian and Spacek's process: the running mean loss against the Bayes loss.

    --prior is the true prior, which the process has to learn. With no model it runs an example.

    Example: proofs-check experience --n 10,100,1000
    """
    from numeric.experience.problem import EXAMPLE
    from proofs_check.results.experience import experience

    if not model.hypotheses and model.model_file is None:
        prior = ",".join(map(str, EXAMPLE.priors)) if model.prior is None else model.prior
        model = replace(model, hypotheses=list(map(str, EXAMPLE.hypotheses)), prior=prior)
    return experience(
        model.model(),
        n,
        loss=loss,
        observations=observations,
        cost=cost,
        seed=seed,
        **vars(precision),
    )
