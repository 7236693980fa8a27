"""A folder in which only our own files, as we left them, are ever replaced."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from numeric.core.errors import InputError
from proofs_check.render.files import all_or_nothing, check_destination

RECORD = ".proofs-check.json"  # name -> the digests of the contents that we gave that file


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self, names: Iterable[str]) -> None:
        """Refuse if any of these files could not be written, or is not ours to replace."""
        record = self._record()
        for name in [RECORD, *names]:
            path = self.path / name
            # The first folder that has to be made, or the file itself.
            new = next(part for part in (path, *path.parents) if os.path.lexists(part.parent))
            if not new.parent.is_dir():
                raise _refusal(new.parent, "is not a folder")
            check_destination(new)
            if name == RECORD or not os.path.lexists(path):
                continue
            if name not in record or path.is_symlink() or not path.is_file():
                raise _refusal(path, "was not written by proofs-check")
            if _digest(path.read_bytes()) not in record[name]:
                raise _refusal(path, "has been edited since proofs-check wrote it")

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write all the files, or none if there is no room for one."""
        self.check(files)
        old, new = self._record(), {name: [_digest(data)] for name, data in files.items()}
        # A record that allows both contents goes first, so an interrupted run can be repeated.
        both = old | {name: old.get(name, []) + digests for name, digests in new.items()}
        contents = [(self.path / name, data) for name, data in files.items()]
        with all_or_nothing() as batch:
            for path, data in [self._saved(both), *contents, self._saved(old | new)]:
                batch.add(path, [data])

    def _record(self) -> dict[str, list[str]]:
        if not os.path.lexists(path := self.path / RECORD):
            return {}
        try:
            return {
                name: list(known) for name, known in json.loads(path.read_bytes())["sha256"].items()
            }
        except (ValueError, LookupError, TypeError, AttributeError, OSError):
            raise _refusal(path, "is not a record that proofs-check can read") from None

    def _saved(self, record: dict[str, list[str]]) -> tuple[Path, bytes]:
        return self.path / RECORD, json.dumps({"sha256": record}, indent=1, sort_keys=True).encode()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _refusal(path: Path, reason: str) -> InputError:
    return InputError(f"{str(path)!r} {reason}; move it, or choose another folder")
