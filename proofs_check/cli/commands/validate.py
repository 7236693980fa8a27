import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from numeric.core.errors import InputError
from proofs_check.cli.commands.vectors import CaseOptions
from proofs_check.cli.options import MapOptions
from proofs_check.cli.output import OutputOptions
from proofs_check.cli.registry import command
from proofs_check.results.result import Result


class _SparingTheProgram(OutputOptions):
    def named_files(self) -> Iterator[str]:
        """Also whatever --run may name: in a word, inside one, on the PATH, or after python -m."""
        yield from super().named_files()
        with suppress(ValueError):  # an open quotation is refused later
            for word in shlex.split(self.context.params["run"] or ""):
                yield from (word, shutil.which(word) or "", word.replace(".", "/") + ".py")
                yield from re.split(r"""[\s"'=;,()<]""", word)


@command("Validate", output=_SparingTheProgram)
def validate(
    file: Annotated[
        Path | None,
        Argument(
            metavar="FILE",
            help="CSV, TSV, JSON, .xlsx, .npy or .mat; - is standard input.",
            readable=False,
        ),
    ] = None,
    *,
    model: MapOptions,
    rtol: Annotated[float, Option(help="The relative tolerance.")] = 1e-9,
    columns: Annotated[
        str | None, Option(metavar="NAMES", help="For a file without a header, such as n,risk.")
    ] = None,
    ignore: Annotated[
        list[str] | None, Option(metavar="NAME", help="Leave this column unchecked.")
    ] = None,
    samples: Annotated[
        str | None, Option(metavar="COUNT", help="Judge Monte Carlo estimates from so many paths.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Run even if it takes hours.")] = False,
    run: Annotated[
        str | None, Option(metavar="COMMAND", help="Feed the vectors to this program instead.")
    ] = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="For the whole of --run; 30 by default.")
    ] = None,
    choice: CaseOptions,
) -> Result:
    """Judge another implementation's results, or its program, and say what is wrong.

    Example: proofs-check validate results.csv 'normal(-1,1)' 'normal(1,1)'
    """
    from proofs_check.results.scorecard import validate_program
    from proofs_check.results.validate import validate

    running: dict[str, Any] = choice.given() | ({} if timeout is None else {"timeout": timeout})
    if run is not None:
        if file or columns or ignore or samples or model.given:
            raise InputError("--run takes no file and no model; quote the whole command")
        return validate_program(run, rtol=rtol, **running)
    if running:
        raise InputError("--timeout, --quantity, --family, --difficulty and --case go with --run")
    if file and str(file).endswith(")") and not file.exists():  # a hypothesis: FILE was left out
        file, model = None, replace(model, hypotheses=[str(file), *(model.hypotheses or ())])
    if not model.given or (file is None and sys.stdin.isatty()):
        raise InputError("give a file and its model, as in results.csv 'normal(0,1)' 'normal(1,1)'")
    source = getattr(sys.stdin, "buffer", sys.stdin) if file in (None, Path("-")) else file
    return validate(
        source or "",
        model.read(),
        rtol=rtol,
        columns=columns,
        ignore=ignore or (),
        samples=samples,
        force=force,
    )
