"""What every public result can do."""

from abc import ABC, abstractmethod
from typing import Literal, TypeAlias

from proofs_check.report.table import Table

Format: TypeAlias = Literal["text", "json", "csv", "markdown", "latex"]


class Result(ABC):
    """A typed result that can also show itself as tables."""

    @abstractmethod
    def tables(self) -> list[Table]: ...

    @property
    def passed(self) -> bool:
        """False if a check in it failed, which the command reports as exit status 1."""
        return True
