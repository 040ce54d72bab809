"""The one way in which views and bars change the workspace. It needs neither a window nor threads."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from mlpsim.errors import InputError
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.frame import Frame

Command = Callable[[Workspace], object]


class Notice(NamedTuple):
    """A message above the tabs, with up to two buttons."""

    text: str
    trouble: bool = True
    cure: str = ""
    apply_cure: Callable[[], object] | None = None
    dismissed: Callable[[], object] | None = None
    other: tuple[str, Callable[[], object]] | None = None  # the text and the command of a second button


class Editor:
    """Gives out frames of a workspace, and carries out the commands that were chosen while looking at one."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.frame = Frame.of(workspace)
        self.notice: Notice | None = None
        self._fingerprint = workspace.fingerprint()
        self._last_drag: tuple[object, int] = (None, 0)  # its gesture, and the revision that it led to

    def is_current(self, frame: Frame, gesture: object = None) -> bool:
        """Return whether nothing has outdated `frame`, other than the edits of this same gesture."""
        revision = self.workspace.revision
        return frame.revision == revision or (gesture is not None and self._last_drag == (gesture, revision))

    def edit(self, frame: Frame, command: Command, gesture: object = None) -> bool:
        """Carry out a command that the user chose in `frame`, and return whether it was carried out.

        It is dropped if the frame is outdated, and an InputError becomes a notice. All edits of one drag
        share a `gesture`, so the drag follows its own edits and ends on any other.
        """
        if not self.is_current(frame, gesture):
            return False
        succeeded = self.attempt(lambda: command(self.workspace))
        if gesture is not None:
            self._last_drag = gesture, self.workspace.revision
        self.refresh_frame()
        return succeeded

    def show(self, changes: Mapping[str, Any]) -> None:
        """Change display options. They mean the same in every frame, so they are never dropped."""
        self.attempt(lambda: self.workspace.show(changes))
        self.refresh_frame()

    def attempt(self, action: Callable[[], object]) -> bool:
        """Call `action`, and return whether it succeeded. An InputError becomes a notice."""
        try:
            action()
        except InputError as error:
            self.notify(Notice(str(error)))
            return False
        return True

    def notify(self, notice: Notice | None) -> None:
        self.notice = notice

    def redraw(self) -> None:
        """Have the views drawn again, for a result from the background that the workspace does not hold."""
        self.frame = replace(self.frame)

    def refresh_frame(self) -> None:
        """Take a new frame, if there is anything new to show."""
        if (fingerprint := self.workspace.fingerprint()) != self._fingerprint:
            self._fingerprint, self.frame = fingerprint, Frame.of(self.workspace)
