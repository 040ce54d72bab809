"""Lets any view show one side of a pair, whichever side is open."""

from functools import cache

from PySide6.QtGui import QKeyEvent, QMouseEvent

from mlpsim.experiment.side_by_side.differences import side_title
from mlpsim.gui import theme
from mlpsim.gui.app.overrides import protect_overrides
from mlpsim.gui.editor import Command
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing.canvas import ARROWS, Canvas, Spot

_ESCAPE = "\x1b"  # the text of the key that leaves a maximized view


def side_color(side: int) -> str:
    """Return the color of a side's curves and name."""
    return (theme.colors.positive, theme.colors.negative)[side]


@cache
def view_of_side(view: type[Canvas], side: int) -> type[Canvas]:
    """Return a subclass of the view that draws this side, and is headed by the side's name."""

    class SideView(view):  # type: ignore[valid-type, misc]
        _titled: tuple[object, str] = None, ""

        def present(self, frame: Frame) -> None:
            super().present(frame.of_side(side))

        def heading(self) -> tuple[str, str]:
            title, caption = super().heading()
            runs = self.frame.project.runs
            compared = self.frame.revision, [run.experiment for run in runs]
            if compared != self._titled[0]:  # training changes neither
                self._titled = compared, side_title(runs, side)
            return self._titled[1], "; ".join(filter(None, (title.lower(), caption)))

        def offers(self, option: str) -> bool:
            """Leave out the options of the card's other views, and those that add views, for lack of room."""
            return (
                option in self.options and option not in ("break_down", "by_class") and super().offers(option)
            )

        def edit(self, command: Command) -> bool:
            """Open this side first, since every command works on the open run."""
            return bool(super().edit(lambda workspace: workspace.on_side(side, command)))

        def mousePressEvent(self, event: QMouseEvent) -> None:
            self._open_side()
            super().mousePressEvent(event)

        def keyPressEvent(self, event: QKeyEvent) -> None:
            if event.text().strip(_ESCAPE) or event.key() in ARROWS:
                self._open_side()
            super().keyPressEvent(event)

        def _open_side(self) -> None:
            """Open this side before a drag or typing begins, which the new revision would otherwise end."""
            if self.editor.frame.project.open_side != side and self.edit(lambda _: None):
                spots: list[Spot] = self.spots
                self.present(self.editor.frame)
                self.repaint()
                self.spots: list[Spot] = spots  # the picture is the same, though a plot is painted later

    SideView.__name__ = view.__name__
    protect_overrides(view)  # the window looks for new classes only after an import
    return SideView
