from dataclasses import dataclass
from typing import Annotated, Any, Literal

from typer import Option

from proofs_check.cli.output import OutputOptions
from proofs_check.cli.registry import command
from proofs_check.results.result import Format, Result


def _choice(name: str, metavar: str, help: str) -> object:
    return Option(name, metavar=metavar, help=help, rich_help_panel="Cases", show_default=False)


@dataclass(frozen=True)
class CaseOptions:
    """Which of the vectors. Its fields are keyword arguments of the public calls."""

    quantities: Annotated[
        list[str] | None,
        _choice(
            "--quantity", "NAME", "recursion, jump, psi, envelopes, bounds, chernoff or bayes_loss."
        ),
    ] = None
    families: Annotated[
        list[str] | None, _choice("--family", "NAME", "Only this family, such as normal.")
    ] = None
    difficulty: Annotated[
        Literal["easy", "medium", "hard", "extreme"] | None,
        _choice("--difficulty", "GRADE", "Up to easy, medium, hard or extreme."),
    ] = None
    cases: Annotated[list[str] | None, _choice("--case", "ID", "Only this case.")] = None

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}


@dataclass(frozen=True)
class _JsonByDefault(OutputOptions):
    @property
    def chosen_format(self) -> Format:
        chosen = super().chosen_format
        return "json" if chosen == "text" and not self.format else chosen


@command("Validate", output=_JsonByDefault)
def vectors(
    choice: CaseOptions,
    schema: Annotated[bool, Option("--schema", help="Print their JSON Schema instead.")] = False,
) -> Result:
    """Reference cases for other implementations, as JSON unless --format says otherwise.

    Example: proofs-check vectors --family uniform --format csv
    """
    from proofs_check.results.vectors import Schema, vectors

    return Schema() if schema else vectors(**choice.given())
