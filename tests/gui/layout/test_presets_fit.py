"""Every preset, on every tab and section, on each screen. tests/gui/guide/test_course.py has the lessons."""

from functools import cache

import pytest

from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.setup.presets import presets
from mlpsim.experiment.view_options.display import Display
from mlpsim.gui.pages.catalog import PAGES
from tests.gui.conftest import opened_windows
from tests.gui.layout.screens import SCREENS, Inspection, move_to
from tests.gui.user import User

_EPOCHS = 12


def pages():
    """Yield the display options that bring each tab, or each of its sections, to the front."""
    for tab, page in PAGES.items():
        if tab == "classics":  # it is the same for every preset, and has a layout test of its own
            continue
        if page.sections:
            for section in Display.controls()[page.sections].choices:
                yield {"tab": tab, page.sections: section}
        else:
            yield {"tab": tab}


@cache
def runs_of(preset):
    """Return the preset's run as it opens, and after a little training. All screens share them."""
    run = new_run({}, preset)
    return run, run.advanced(_EPOCHS * len(run.problem.train))


@pytest.fixture(scope="module", params=SCREENS, ids=str)
def screen(request):
    return request.param


@pytest.fixture(scope="module")
def user(screen, qapp, compiled, tmp_path_factory):
    """One window serves all presets on a screen, since styling it takes longer than checking a preset."""
    with pytest.MonkeyPatch.context() as monkeypatch, opened_windows() as open_window:
        monkeypatch.setenv("MLPSIM_CONFIG", str(tmp_path_factory.mktemp("config")))
        window = open_window()
        move_to(window, screen, monkeypatch)
        yield User(window)


@pytest.mark.parametrize("preset", presets())
@pytest.mark.slow
def test_every_tab_fits(user, screen, preset, pytestconfig):
    inspection, (untrained, trained) = Inspection(user, pytestconfig), runs_of(preset)
    user.session.show({"tab": "train"})
    user.workspace.open(Project(untrained))  # so that nothing is left of the preset before
    user.session.announce_preset(preset)
    inspection.look(screen, f"{preset} untrained")
    assert user.workspace.commit(untrained, trained)
    for options in pages():
        user.session.show(options)
        inspection.look(screen, f"{preset} {user.workspace.display.page}")
        assert user.workspace.display.tab == options["tab"]
    inspection.assert_no_faults()
