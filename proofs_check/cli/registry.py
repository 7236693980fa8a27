"""The `@command` decorator, which gives a function its shared options and shows its result."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import typer

from proofs_check.cli.output import OutputOptions, is_cramped, showing_progress

if TYPE_CHECKING:
    from proofs_check.render.result import Result

Action: TypeAlias = Callable[..., "Result"]

app = typer.Typer(
    help="Check Rukhin's recursive Bayes rule, and Fabian and Spacek's learning from experience.",
    add_completion=False,
    rich_markup_mode=None if is_cramped() else "rich",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def command(panel: str, output: type[OutputOptions] = OutputOptions) -> Callable[[Action], Action]:
    """Register a function that returns a `Result`, under `panel` in the help.

    A parameter whose type is a dataclass stands for one option to each field. The options of
    `output` are added, and the exit status is 1 unless the result `passed`.
    """

    def register(action: Action) -> Action:
        own = inspect.signature(action).parameters
        groups: dict[str, Any] = {
            name: p.annotation for name, p in own.items() if is_dataclass(p.annotation)
        }
        groups["output"] = output
        members = {name: inspect.signature(group).parameters for name, group in groups.items()}

        def run(**given: Any) -> None:
            for name, group in groups.items():
                given[name] = group(**{field: given.pop(field) for field in members[name]})
            destination = given.pop("output")
            destination.check()
            with showing_progress():
                result = action(**given)
            destination.emit(result)
            raise typer.Exit(0 if result.passed else 1)

        flat = [
            parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for name in [*own, "output"]
            for parameter in (members[name].values() if name in members else [own[name]])
        ]
        vars(run)["__signature__"] = inspect.Signature(flat)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
        app.command(action.__name__, help=action.__doc__, rich_help_panel=panel)(run)
        return action

    return register
