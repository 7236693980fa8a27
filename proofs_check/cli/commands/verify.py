from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from proofs_check.cli.claim_options import ClaimOptions, RunOptions, run_option
from proofs_check.cli.output import OutputOptions
from proofs_check.cli.registry import command

if TYPE_CHECKING:
    from proofs_check.results.result import Result


@dataclass(frozen=True)
class JunitOptions(OutputOptions):
    format: Annotated[
        Literal["text", "json", "csv", "markdown", "latex", "junit"] | None,
        Option(help="text, unless --output's ending says otherwise.", rich_help_panel="Output"),
    ] = None  # type: ignore[assignment]

    @property
    def chosen_format(self) -> Any:
        is_xml = self.output_file and self.output_file.suffix.lower() == ".xml"
        return "junit" if is_xml and not self.format else super().chosen_format


@command("Check the papers", output=JunitOptions)
def verify(
    claims: ClaimOptions,
    running: RunOptions,
    jobs: Annotated[
        int | None, run_option("--jobs", "-j", help="Processes; one to a core by default.")
    ] = None,
) -> "Result":
    """Judge every claim of both papers, or those named."""
    from proofs_check.results.verify import verify

    return verify(*claims.ids, model=claims.chosen_model(), jobs=jobs, **vars(running))
