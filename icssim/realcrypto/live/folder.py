"""The folder of a live run. A contract can be settled only with its own authority, so they stay together."""

import itertools
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from icssim.base.errors import InputError
from icssim.base.files import check_writable, unwritable, write_atomically
from icssim.base.locks import exclusively

_DEAL_FILE = re.compile(r"authority\.pem|user-\d+\.json")


class DealFolder:
    """Holds one deal: the authority's certificate, and each party's signed contract."""

    def __init__(self, path: Path, users: int) -> None:
        self.path = path
        self.authority = path / "authority.pem"
        self.contracts = [path / f"user-{user}.json" for user in range(1, users + 1)]
        self.earlier: Path | None = None
        """The subfolder to which the deal that was here has moved."""
        self._begun = False
        try:
            if path.is_file():
                raise InputError(f"{path}: is not a folder; name a folder for the signed contracts")
            files = {self.authority, *self.contracts, *self._present()}
        except OSError as error:
            raise unwritable(path, error) from None
        check_writable(*sorted(files))

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Hold the folder. If no party saves a contract, it is left as it was."""
        with exclusively(self.authority, "live run"):
            try:
                yield
            finally:
                if not any(path.exists() for path in self.contracts):
                    self.discard()

    def begin(self, certificate: str) -> None:
        """Set the earlier deal aside, and write the new authority."""
        try:
            if present := self._present():
                self.earlier = self._copied_to_subfolder(present)
            self._begun = True
            for path in present:
                path.unlink()
        except OSError as error:
            raise unwritable(self.path, error) from None
        write_atomically(self.authority, certificate)

    def discard(self) -> None:
        """Remove the new deal, and bring the earlier one back."""
        if not self._begun:
            return
        self._begun = False
        for path in (*self.contracts, self.authority):
            path.unlink(missing_ok=True)
        if self.earlier:
            for path in list(self.earlier.iterdir()):
                path.replace(self.path / path.name)
            self.earlier.rmdir()
            self.earlier = None

    def _present(self) -> list[Path]:
        return [path for path in self.path.glob("*") if _DEAL_FILE.fullmatch(path.name)]

    def _copied_to_subfolder(self, files: list[Path]) -> Path:
        """Copy rather than move, so that the deal is whole in one place even if we are killed midway."""
        names = (self.path / f"earlier-{number}" for number in itertools.count(1))
        subfolder = next(name for name in names if not name.exists())
        subfolder.mkdir()
        try:
            for path in files:
                write_atomically(subfolder / path.name, path.read_bytes())
                shutil.copystat(path, subfolder / path.name)
        except BaseException:
            shutil.rmtree(subfolder)
            raise
        return subfolder
