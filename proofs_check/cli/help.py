"""What the help says beyond the options. It is plain text, since loading the families is slow."""

from typing import TYPE_CHECKING

from typer.core import TyperCommand, TyperGroup, TyperOption

if TYPE_CHECKING:
    from typer._click import Context, HelpFormatter

ABOUT = """Check Rukhin's recursive Bayes rule, and Fabian and Spacek's learning from experience.

Example: proofs-check iterate 'normal(-1,1)' 'normal(1,1)' --n 1..5
"""
FAMILIES = (
    "A hypothesis is one of normal(mean,sd), laplace(loc,scale), logistic(loc,scale), "
    "cauchy(loc,scale), gennorm(loc,scale,shape), expcosh(loc,alpha,beta), beta(a,b), "
    "t(df,loc,scale), gumbel(loc,scale), uniform(low,high), exponential(rate), gamma(shape,rate), "
    "chisq(df), lognormal(meanlog,sdlog), weibull(shape,scale), pareto(index,scale), "
    "poisson(mean), geometric(p), negbinomial(size,p), bernoulli(p), binomial(trials,p), "
    "categorical(p0,p1,...), counts(n0,n1,...), density(formula,low,high), "
    "mixture(w1*law1,w2*law2,...), shifted(law,loc,scale)."
)


def _hide_types(command: TyperCommand | TyperGroup, ctx: "Context") -> None:
    """Typer shows a flag as <bool>, and a list of arguments as <list[str]>."""
    for parameter in command.get_params(ctx):
        if not isinstance(parameter, TyperOption) or parameter.is_flag:
            vars(parameter)["display_type_rich"] = lambda ctx: None
        elif parameter.multiple:
            parameter.metavar = parameter.metavar or "TEXT"


class HelpfulCommand(TyperCommand):
    def format_help(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        _hide_types(self, ctx)
        super().format_help(ctx, formatter)


class HelpfulGroup(TyperGroup):
    def format_help(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        _hide_types(self, ctx)
        super().format_help(ctx, formatter)
