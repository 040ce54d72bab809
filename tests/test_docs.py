"""The README and the manual: their links lead somewhere, and their commands work."""

import re
import shlex
import shutil
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from mlpsim.cli import COMMANDS, main
from mlpsim.cli.options import chosen_settings
from mlpsim.data.builtins import BUILTINS
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.presets import presets
from mlpsim.gui.app.manual import page_sections
from mlpsim.learning.methods import METHODS
from mlpsim.walkthroughs.course import course, listing_of
from tests.data.support import write_faces

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]

# A command with one of these words is parsed, but not run.
NEEDS_THE_NETWORK = {"download", "splice"}
TOO_SLOW = {"self-test", "face-pose-best", "alvinn", "drive", "lesson.md", "learning.gif"}
# The folder of real data in which a page's commands are typed.
REAL_FOLDERS = {"results.md": "cmu-faces", "tables.md": "tables"}


def for_each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def contents(page, kind):
    return [token.content for token in tokens(page) if token.type == kind]


def samples(page, *languages):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info in languages]


def links(page):
    written = [token.attrs.get("href") or token.attrs.get("src") for token in tokens(page)]
    html = " ".join(contents(page, "html_block") + contents(page, "html_inline"))
    return [link for link in written + re.findall(r'src="(.*?)"', html) if link and "://" not in link]


def anchors(page):
    """As GitHub makes them, which numbers a heading that recurs."""
    found = []
    for opening, heading in pairwise(tokens(page)):
        if opening.type == "heading_open":
            found.append(re.sub(r"[^\w -]", "", heading.content.lower()).replace(" ", "-"))
    return {name + (f"-{n}" if n else "") for name in found for n in range(found.count(name))}


def commands(page):
    """The arguments of each line that can be typed as it stands. A synopsis has brackets."""
    lines = "".join(samples(page, "sh", "")).replace("\\\n", " ").splitlines()
    typed = [line for line in lines if line.startswith("mlpsim ") and "[" not in line]
    return [shlex.split(line.partition(" > ")[0], comments=True)[1:] for line in typed]


def resolved(arguments):
    """The command that takes these arguments, and those that are left for it."""
    command = main
    while isinstance(command, click.Group) and arguments:
        _, command, arguments = command.resolve_command(click.Context(command), arguments)
    return command, arguments


def can_run(arguments):
    opens_the_window = arguments[0] not in COMMANDS
    return not opens_the_window and (NEEDS_THE_NETWORK | TOO_SLOW).isdisjoint(arguments)


@for_each([*PAGES, ROOT / "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = (page.parent / name).resolve() if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_index_has_every_page():
    pages = {page.relative_to(DOCS).as_posix() for page in DOCS.rglob("*.md")}
    assert pages == {"README.md", *links(DOCS / "README.md")}


def test_the_manual_needs_nothing_outside_its_folder():
    """Only that folder is installed, and Help shows it."""
    for page in DOCS.rglob("*.md"):
        for link in links(page):
            assert (page.parent / link).resolve().is_relative_to(DOCS.resolve()), link


def test_help_gives_the_headings_the_same_anchors():
    for page in DOCS.rglob("*.md"):
        sections = page_sections(page.relative_to(DOCS).as_posix())
        assert {section.anchor for section in sections} == anchors(page)


def test_every_picture_is_used_and_small():
    used = {(page.parent / link).resolve() for page in PAGES for link in links(page)}
    for picture in (DOCS / "images").iterdir():
        assert picture.resolve() in used
        assert picture.stat().st_size < (1_500_000 if picture.suffix == ".gif" else 200_000)


def test_the_pages_that_the_source_names_exist():
    for folder in ("mlpsim", "benchmarks", "resources", "bundle"):
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".py", ".toml", ".md"):
                for page in re.findall(r"docs/[\w/-]+\.md", path.read_text(encoding="utf-8")):
                    assert (ROOT / page).exists(), path


def test_the_course_is_listed_in_order():
    rows, group = [], None
    for name, entry in course().items():
        menu = listing_of(entry.path)
        rows.append(
            f"| {'' if menu.group == group else menu.group} | {menu.title} | {menu.summary} | `{name}` |"
        )
        group = menu.group
    lines = (DOCS / "course.md").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if line.endswith("` |")] == rows


@pytest.mark.parametrize(
    ("page", "names"),
    [("command-line.md", [*COMMANDS, *METHODS]), ("methods.md", METHODS), ("data.md", BUILTINS)],
)
def test_no_command_method_or_built_in_is_left_out(page, names):
    named = {code.split()[0] for code in contents(DOCS / "reference" / page, "code_inline")}
    assert {re.sub(r"-\d+$", "-N", name) for name in names} <= named


@for_each(PAGES)
def test_commands_parse(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("faces_4.tar.gz").touch()  # `download --from` looks for its file while parsing
    for arguments in commands(page):
        command, rest = resolved(arguments)
        given = command.make_context("mlpsim", rest).params
        assert given.get("preset") in (None, *presets())
        if "assignments" in given:
            flags = {key: value for key, value in given.items() if key in Experiment.controls()}
            Experiment().updated(chosen_settings({**flags, "assignments": given["assignments"]}))


@for_each(PAGES)
def test_options_and_benchmarks_named_in_the_text_exist(page):
    for code in contents(page, "code_inline") + "".join(samples(page, "sh", "")).splitlines():
        if (words := code.split())[:1] == ["mlpsim"] and words[1:] and words[1] in COMMANDS:
            command, _ = resolved(words[1:])
            known = {name for option in command.params for name in option.opts + option.secondary_opts}
            assert set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", code)) <= known, code
        for module in re.findall(r"-m (benchmarks\.\w+)", code):
            assert find_spec(module), code


@for_each([page for page in PAGES if any(map(can_run, commands(page)))])
def test_commands_run(page, tmp_path, monkeypatch, request):
    """In the page's order and in one folder, since later ones use what earlier ones wrote."""
    if page.name in REAL_FOLDERS:
        real = request.getfixturevalue("real_data") / REAL_FOLDERS[page.name]
        for file in filter(Path.is_file, real.rglob("*")):  # not copytree, since the folders may be read-only
            copy = tmp_path / file.relative_to(real)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    write_faces(tmp_path / "my-photos")
    monkeypatch.chdir(tmp_path)
    for arguments in filter(can_run, commands(page)):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == 0, f"mlpsim {shlex.join(arguments)}\n{result.output}"
        assert "has no effect" not in result.stderr


def test_python_samples_are_only_where_test_api_runs_them():
    pages = {"python.md", "files.md", "extending.md"}
    assert {page.name for page in PAGES if samples(page, "python")} == pages
