"""Rules of docs/architecture.md that import-linter cannot see."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import mlpsim

PACKAGE = Path(mlpsim.__file__).parent


@pytest.fixture(scope="module")
def modules():
    """The syntax nodes of each module, by its dotted name."""
    return {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): list(
            ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        )
        for path in PACKAGE.rglob("*.py")
    }


def test_views_and_pages_never_hold_the_workspace(modules):
    holders = {
        name
        for name, nodes in modules.items()
        if name.startswith(("mlpsim.gui.views", "mlpsim.gui.pages"))
        and any(isinstance(node, ast.Attribute) and node.attr == "workspace" for node in nodes)
    }
    assert not holders


def test_no_modules_import_each_other_in_a_circle(modules):
    imports = {name: set() for name in modules}
    for name, nodes in modules.items():
        for node in nodes:
            if isinstance(node, ast.ImportFrom):
                for imported in node.names:
                    submodule = f"{node.module}.{imported.name}"
                    imports[name].add(submodule if submodule in modules else node.module)
    assert set(modules) <= set(TopologicalSorter(imports).static_order())  # a circle raises CycleError


def test_no_two_classes_have_one_name(modules):
    names = Counter(
        node.name for nodes in modules.values() for node in nodes if isinstance(node, ast.ClassDef)
    )
    assert not [name for name, count in names.items() if count > 1]


def test_the_files_that_the_manual_names_exist():
    root = PACKAGE.parent
    manual = "\n".join(page.read_text(encoding="utf-8") for page in (root / "docs").rglob("*.md"))
    paths = re.findall(r"`((?:\w+/)+\w+\.py)`", manual)
    assert len(paths) > 30
    assert not [path for path in paths if not ((PACKAGE / path).exists() or (root / path).exists())]
