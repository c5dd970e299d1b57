import pytest

from icssim.measurements.importing import import_profile


class Imported:
    def __init__(self, new):
        self.profile, self.skipped = new.profile, new.skipped
        self.warnings = "\n".join(new.warnings)
        self.entries = new.to_dict()["entries"]

    def means(self, state=None):
        """Mean times in ms, by `algorithm operation`, in the first state unless one is named."""
        state = state or self.entries[0]["state"]
        return {
            f"{entry['algorithm']} {entry['operation']}".strip(): entry["mean_ms"]
            for entry in self.entries
            if entry["state"] == state
        }

    @property
    def skipped_lines(self):
        return sorted(row["line"] for row in self.skipped)


@pytest.fixture
def imported(tmp_path):
    """Import texts or bytes, each as a file of its own, into tmp_path/out.yaml."""

    def run(*contents, **options):
        paths = [tmp_path / f"file{number}.txt" for number in range(1, len(contents) + 1)]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Imported(import_profile(paths, tmp_path / "out.yaml", force=True, **options))

    return run
