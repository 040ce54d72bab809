"""Gathers the license notices of all that a bundle holds into one text file."""

import subprocess
import sys
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from importlib.resources import files
from pathlib import Path

import ziafont
from bs4 import BeautifulSoup

FILE_NAME = "Licenses.txt"
_MISSING_NOTICES = Path(__file__).parents[1] / "build" / "missing-notices"  # missing-notices.sh fills it
# Qt, its ICU library, libheif, latex2mathml and the formula font lack these texts, which must be passed on.
_NAMED_LICENSES = ("LGPL-3.0", "GPL-3.0", "LGPL-2.1", "ICU", "MIT", "OFL-1.1")
_PACKAGES_WITH_FONTS = ("ziafont", "ziamath")
_INTRODUCTION = """\
mlpsim is distributed with the software below, each part under its own license.

Qt and PySide6 are used under the GNU Lesser General Public License, version 3, as are libheif and libde265.
They are separate, unchanged libraries in the program's folder, and may be replaced. Their sources are at
https://download.qt.io/official_releases/, https://github.com/strukturag/libheif and
https://github.com/strukturag/libde265. Qt keeps the list of others' code in each of its versions at
https://doc.qt.io/qt-6/licenses-used-in-qt.html. Formulas are set in STIX Two Math, under the SIL Open Font
License.
"""

Notice = tuple[str, str]  # what it is for, and its text


def write_notices(entries: Iterable[tuple[str, str, str]], path: Path) -> None:
    """Write the notices for PyInstaller's entries, each of which names a file's source in second place."""
    unexplained = {Path(source).resolve() for _, source, _ in entries if source}
    notices = [
        *_package_notices(unexplained),
        *font_notices(),
        *missing_notices(_MISSING_NOTICES),
        *_python_notices(),
        *_debian_notices(unexplained),
        *((name, _license_text(name)) for name in _NAMED_LICENSES),
    ]
    sections = [f"{'=' * 100}\n{title}\n\n{text.strip()}\n" for title, text in notices]
    if binary := [title for title, text in notices if "\0" in text]:
        raise SystemExit(f"These notices are not plain text: {', '.join(binary)}")
    path.write_text("\n".join([_INTRODUCTION, *sections]), encoding="utf-8")


def _package_notices(sources: set[Path]) -> Iterator[Notice]:
    """Yield the notices of each Python package that owns some of `sources`, and take its files out."""
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        folder = Path(str(package.locate_file(""))).resolve()
        own = {folder / file for file in package.files or []}
        # Every bundle has PyInstaller's starting program, though no entry names it.
        if package.name == "mlpsim" or not (own & sources or package.name == "pyinstaller"):
            continue
        sources -= own
        texts = dict.fromkeys(_read(file) for file in sorted(own) if _is_notice(file))
        stated = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
        if not (texts or stated):
            raise SystemExit(f"{package.name} states no license, so it cannot go into the bundle.")
        author = package.metadata.get("Author") or package.metadata.get("Author-email") or "its authors"
        # Some packages give their license's whole text in place of its name, and have it as a file too.
        summary = [] if texts and "\n" in stated else [f"By {author}. License: {stated or 'see below'}"]
        yield f"{package.name} {package.version}", "\n\n".join([*summary, *texts])


def _is_notice(file: Path) -> bool:
    named = file.name.upper().startswith(("LICENSE", "LICENCE", "COPYING", "NOTICE"))
    return (named or file.parent.name == "licenses") and file.suffix not in (".py", ".pyc")


def font_notices() -> Iterator[Notice]:
    """Yield the copyright and license that each font states, since its package's license leaves them out."""
    for package in _PACKAGES_WITH_FONTS:
        for file in sorted(Path(str(files(package))).rglob("*.ttf")):
            names = ziafont.Font(file).info.names
            yield file.name, f"{names.copyright.strip()}\n\n{names.license}"


def missing_notices(folder: Path) -> Iterator[Notice]:
    """Yield the notices that the wheels lack. Most are pages of Qt's documentation."""
    if not folder.is_dir():
        print(
            f"The bundle lacks some license notices. Before you pass it on, run bundle/missing-notices.sh "
            f"on Debian or Ubuntu, copy its result to {folder}, and build again.",
            file=sys.stderr,
        )
        return
    for file in sorted(folder.glob("*.html")):
        page = BeautifulSoup(_read(file), "html.parser")
        title, description = page.select("h1.title, div.descr")
        yield f"In Qt: {title.get_text()}", description.get_text()
    for file in sorted(folder.glob("*.txt")):
        yield file.stem, _read(file)


def _python_notices() -> Iterator[Notice]:
    """Yield Python's notice, and those of its libraries, which wine.sh puts into a folder beside it."""
    yield f"Python {sys.version.split()[0]}", _read(_python_license())
    for file in sorted(Path(sys.base_prefix, "licenses").rglob("*")):
        if file.is_file() and file.suffix.lower() not in (".docx", ".rtf"):  # each has a plain copy
            yield file.relative_to(Path(sys.base_prefix, "licenses")).as_posix(), _read(file)


def _python_license() -> Path:
    library = Path(subprocess.__file__).parent
    return next(file for folder in (library, library.parent) for file in folder.glob("LICENSE*.txt"))


def _debian_notices(sources: set[Path]) -> Iterator[Notice]:
    """Yield the notices of the system's libraries among `sources`."""
    names = sorted(f"*/{source.name}" for source in sources if source.is_relative_to("/usr/lib"))
    if sys.platform != "linux" or not names:
        return
    owners = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, encoding="utf-8").stdout
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        yield package, _read(Path("/usr/share/doc", package, "copyright"))


def _license_text(name: str) -> str:
    return _read(Path(str(files("spdx") / "data" / f"{name}.txt")))


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")
