"""The `@command` decorator, which gives a function its shared options and shows its result."""

import inspect
from collections import Counter
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import typer
from typer.core import TyperOption

from numeric.core.errors import InputError
from proofs_check.cli.help import ABOUT, FAMILIES, HelpfulCommand, HelpfulGroup
from proofs_check.cli.output import OutputOptions, is_cramped, showing_progress
from proofs_check.render.files import all_or_nothing
from proofs_check.results.result import Result

if TYPE_CHECKING:
    from typer._click import Context

Action: TypeAlias = Callable[..., Result]

app = typer.Typer(
    cls=HelpfulGroup,
    help=ABOUT,
    epilog=FAMILIES,
    add_completion=False,
    rich_markup_mode=None if is_cramped() else "rich",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class _Command(HelpfulCommand):
    def parse_args(self, ctx: "Context", args: list[str]) -> list[str]:
        """Refuse a repeated option, of which Typer would keep only the last value."""
        _, _, met = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(met).items():
            takes_one = isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
            if takes_one and count > 1:
                raise InputError(
                    f"{option.opts[0]} is given {count} times; give it once"
                    + ", with commas between the values" * (option.name == "n")
                )
        return super().parse_args(ctx, args)


def command(panel: str, output: type[OutputOptions] = OutputOptions) -> Callable[[Action], Action]:
    """Register a function that returns a `Result`, under `panel` in the help.

    A parameter whose type is a dataclass stands for one option to each field. The options of
    `output` are added, and the exit status is 1 unless the result `passed`.
    """

    def register(action: Action) -> Action:
        own = inspect.signature(action).parameters
        types: dict[str, type] = {name: p.annotation for name, p in own.items()}
        groups = {name: types[name] for name in types if is_dataclass(types[name])}
        shared = groups | {"output": output}
        members = {name: inspect.signature(group).parameters for name, group in shared.items()}

        def run(**given: Any) -> None:
            for name, group in groups.items():
                given[name] = group(**{field: given.pop(field) for field in members[name]})
            destination = output(**{field: given.pop(field) for field in members["output"]})
            with all_or_nothing() as batch:
                destination.check(batch.spared)
                with showing_progress():
                    result = action(**given)
                batch.spared.clear()
                destination.emit(result)
            raise typer.Exit(0 if result.passed else 1)

        flat = [
            parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for name in [*own, "output"]
            for parameter in (members[name].values() if name in members else [own[name]])
        ]
        vars(run)["__signature__"] = inspect.Signature(flat)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
        run.__doc__ = action.__doc__
        epilog = FAMILIES if {"hypotheses", "models"} & run.__annotations__.keys() else None
        app.command(action.__name__, cls=_Command, epilog=epilog, rich_help_panel=panel)(run)
        return action

    return register
