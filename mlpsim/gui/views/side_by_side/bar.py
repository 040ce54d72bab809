"""The Train tab's controls for starting a pair, for choosing what it shows, and for ending it."""

from functools import partial

from PySide6.QtWidgets import QWidget

from mlpsim.experiment.side_by_side.differences import SIDE_NAMES
from mlpsim.experiment.view_options.side_by_side import NO_VIEW, pairable_views, paired_views
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.views.side_by_side.form import ChangeForm
from mlpsim.gui.widgets import STRETCH, Button, column, label, named, option_list, row
from mlpsim.gui.wrapping_row import WrappingRow


class SideBySideBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._form = ChangeForm(session)
        self._open_buttons = [self._add_open_button(side) for side in (0, 1)]
        self._keep_buttons = [self._add_keep_button(side) for side in (0, 1)]
        self._first, self._second = option_list("paired_view"), option_list("second_paired_view")
        self._first.chosen.connect(lambda name: session.show({"paired_view": name}))
        self._second.chosen.connect(lambda name: session.show({"second_paired_view": name}))
        opening, keeping = (
            named(QWidget(), "open-side", "Open side"),
            named(QWidget(), "keep-side", "Go on with one side"),
        )
        row(label("Settings of", "muted"), *self._open_buttons, on=opening, spacing=4)
        row(*self._keep_buttons, on=keeping, spacing=4)
        views = QWidget()
        row(
            STRETCH,
            label("Show", "muted"),
            self._first,
            label("and", "muted"),
            self._second,
            STRETCH,
            on=views,
        )
        self._controls = WrappingRow(opening, views, keeping, grow=views)
        column(self._form, self._controls, on=self)
        self.refresh()

    def refresh(self) -> None:
        frame = self.session.frame
        self._form.setVisible(frame.display.change_form)
        if frame.display.change_form:
            self._form.refresh()
        self._controls.setVisible(frame.partner is not None)
        if frame.partner is None:
            return
        for side in (0, 1):
            self._open_buttons[side].setChecked(side == frame.project.open_side)
            self._keep_buttons[side].setEnabled("keep-side" not in frame.locked)
        pairable, shown = pairable_views(frame.project.runs), paired_views(frame.display, frame.project.runs)
        self._first.offer_unless_open({name: name for name in pairable}, shown[0])
        seconds = {name: name for name in (*pairable, NO_VIEW) if name != shown[0]}
        self._second.offer_unless_open(seconds, shown[1] if len(shown) > 1 else NO_VIEW)

    def _add_open_button(self, side: int) -> Button:
        name = SIDE_NAMES[side]
        about = f"The settings, the figures at the top and the other tabs show and change {name}."
        made = self.add_command(
            f"open-{name.lower()}", name, lambda workspace: workspace.open_side(side), about
        )
        made.setCheckable(True)
        return made

    def _add_keep_button(self, side: int) -> Button:
        name, other = SIDE_NAMES[side], SIDE_NAMES[1 - side]
        about = f"Ends the comparison, and goes on with {name} alone. {other} stays in the Compare tab."
        return self.add_button(f"keep-{name.lower()}", f"Go on with {name}", partial(self._keep, side), about)

    def _keep(self, side: int) -> None:
        self.session.trainer.pause()
        self.edit(lambda workspace: workspace.keep_side(side))
