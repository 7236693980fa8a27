from functools import partial
from typing import Annotated

from typer import Option

from numeric.core.errors import InputError
from proofs_check.cli.options import N_HELP, MapOptions, PrecisionOptions
from proofs_check.cli.output import PlotOptions
from proofs_check.cli.registry import command
from proofs_check.results.result import InParts, Result


@command("Compute", output=PlotOptions)
def iterate(
    model: MapOptions,
    precision: PrecisionOptions,
    n: Annotated[
        str | None, Option("--n", "-n", help=f"{N_HELP} inf is the limit.", show_default="1..10")
    ] = None,
    until: Annotated[
        str | None, Option(metavar="RISK", help="Find the first n with at most this risk.")
    ] = None,
) -> Result:
    """The risk and the decision matrix of the recursive Bayes rule, at any n.

    Example: proofs-check iterate 'normal(-1,1)' 'normal(1,1)' --n 1..5,1e9
    """
    from numeric.calculus.counts import parse_counts_or_inf
    from numeric.core.precision import Precision
    from proofs_check.results import iterate as api

    if until is not None and n is not None:
        raise InputError("give --n or --until, not both")
    read, options, n = model.read(), vars(precision), "1..10" if n is None else n
    if until is not None:
        return api.first_n(read, until, **options)
    ns, to_limit = parse_counts_or_inf(n)
    whole = partial(api.iterate, read, n, **options)
    if to_limit or len(ns) <= api.PART_ROWS:
        return whole()
    return InParts(whole, partial(api.in_parts, read, ns, Precision(**options)))
