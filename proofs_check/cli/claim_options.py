"""The options that `verify` and `explain` share."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from proofs_check.cli.options import MapOptions

if TYPE_CHECKING:
    from numeric.model.model import Model
    from numeric.scalar.maps import Psi


def run_option(*names: str, help: str, metavar: str | None = None) -> Any:
    return Option(*names, help=help, metavar=metavar, rich_help_panel="Running")


@dataclass(frozen=True)
class ClaimOptions(MapOptions):
    """Ids, and perhaps a model to test them on. A hypothesis is a name followed by brackets."""

    hypotheses: Annotated[
        list[str] | None,
        Argument(
            metavar="ID|MODEL",
            help="Claims, such as theorem-3.1 or 'lemma-A.2*'; then any model to test them on.",
        ),
    ] = None

    @property
    def ids(self) -> list[str]:
        return [word for word in self.hypotheses or () if "(" not in word[1:]]

    def chosen_model(self) -> "Model | Psi | None":
        laws = [word for word in self.hypotheses or () if word not in self.ids]
        rest = replace(self, hypotheses=laws)
        return rest.read() if rest.given else None


@dataclass(frozen=True)
class RunOptions:
    """Its fields are keyword arguments of `verify` and `explain`."""

    search: Annotated[
        bool, run_option("--search", help="Look for counterexamples among random models.")
    ] = False
    seed: Annotated[int, run_option(help="The seed of the search.")] = 0
    draws: Annotated[int | None, run_option(help="Models to draw for each claim.")] = None
    timeout: Annotated[
        float, run_option(metavar="SECONDS", help="A claim that takes longer is undecided.")
    ] = 300
