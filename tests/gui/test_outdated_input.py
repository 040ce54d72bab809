"""Input that arrives after the run has changed, but before the views show the change."""

from PySide6.QtTest import QTest

from tests.gui.user import LEFT


def test_a_click_on_a_unit_that_undo_has_just_removed_does_nothing(user):
    user.start(source="xor", method="mcculloch-pitts")
    for _ in range(2):
        user.click("add-unit")
    view = user.view("wiring")
    raise_threshold = user.spot("wiring", ("raise", 0, 1))
    user.workspace.undo()
    run = user.run
    QTest.mouseClick(view, LEFT, pos=raise_threshold.rect.center().toPoint())
    assert user.run is run
