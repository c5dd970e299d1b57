"""Runs each page's examples in order, in an empty folder. An `output` block quotes what they print."""

import os
import re
import shlex
from pathlib import Path

import pytest

import icssim
from icssim.scenario.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def has_examples(page):
    return any(kind in ("bash", "python") for kind, _, _ in BLOCK.findall(page.read_text()))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, cli):
    names = {"__name__": "example"}
    printed = []
    for kind, title, text in BLOCK.findall(page.read_text()):
        if title:
            Path(title).write_text(text)
        elif kind == "python":
            exec(text, names)
        elif kind == "bash":
            for words in filter(
                None, (shlex.split(line, comments=True) for line in text.replace("\\\n", "").split("\n"))
            ):
                run = cli(*words[1:])
                assert (words[0], run.code) == ("icssim", 0), f"{shlex.join(words)}\n{run.err}"
                printed += run.out.split()
        elif kind == "output":
            for line in text.splitlines():
                assert " ".join(line.split()) in " ".join(printed)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "results" / "README.md"], ids=lambda page: os.path.relpath(page, ROOT)
)
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def test_the_reference_names_every_key_field_and_function():
    def missing(names, page):
        words = set(re.findall(r"\w+", (ROOT / "docs" / page).read_text()))
        return set(names) - words

    result = icssim.run(deadline="1 s", abort="1@1s", replications=2).to_dict()
    fields = [*result, *result["per_user"][0], *result["time_ms"], *result["abort"], *result["deadline"]]
    assert missing(fields, "commands.md") == set()
    assert missing(Settings.known_keys(), "files.md") == set()
    assert missing(icssim.__all__, "api.md") == {"__version__"}
