"""Looks at single views, points at them and clicks them."""

from unittest.mock import patch

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.editor import Editor
from mlpsim.gui.views.drawing.card import Card
from mlpsim.gui.views.drawing.sketch import Sketch

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


class Viewer:
    """What tests do with views, whether those are in a window or not. A view is named by its id."""

    def card(self, name):
        raise NotImplementedError

    def settle(self):
        raise NotImplementedError

    @property
    def run(self):
        return self.workspace.run

    def view(self, name):
        """The canvas of a view on show, freshly painted."""
        view = self.card(name).view
        view.repaint()
        return view

    def heading(self, view):
        card = self.card(view)
        return card.title.text(), card.caption.text()

    def words(self, view):
        """Every text that a view draws, in order."""
        canvas = self.card(view).view
        with patch.object(Sketch, "text", autospec=True, side_effect=Sketch.text) as text:
            canvas.grab()  # a repaint would draw its neighbors too
        return [call.args[2] for call in text.call_args_list]

    def icons(self, view):
        """The name of every icon that a view draws, in order."""
        canvas = self.card(view).view
        with patch.object(Sketch, "icon", autospec=True, side_effect=Sketch.icon) as icon:
            canvas.grab()
        return [call.args[2] for call in icon.call_args_list]

    def picture(self, view):
        return self.view(view).grab().toImage()

    def spot(self, view, name):
        spots = {spot.name: spot for spot in self.view(view).spots}
        assert name in spots, f"{view} shows no {name}."
        return spots[name]

    def hover(self, view, where):
        """Points at a spot's name or a QPointF of the canvas, and returns what the view says there."""
        canvas, place = self.view(view), self._place(view, where)
        event = QMouseEvent(
            QEvent.Type.MouseMove, place, canvas.mapToGlobal(place), NO_BUTTON, NO_BUTTON, NO_KEYS
        )
        QApplication.sendEvent(canvas, event)
        canvas.repaint()
        return canvas.about(canvas.pointer)

    def click_spot(self, view, where):
        QTest.mouseClick(self.view(view), LEFT, pos=self._place(view, where).toPoint())
        self.settle()

    def drag(self, view, points):
        """Presses at the first of these points of the canvas, moves through the others, and lets go."""
        canvas, places = self.view(view), [self._place(view, point) for point in points]
        QTest.mousePress(canvas, LEFT, pos=places[0].toPoint())
        for place in places[1:]:
            event = QMouseEvent(
                QEvent.Type.MouseMove, place, canvas.mapToGlobal(place), NO_BUTTON, LEFT, NO_KEYS
            )
            QApplication.sendEvent(canvas, event)
            self.settle()
        QTest.mouseRelease(canvas, LEFT, pos=places[-1].toPoint())
        self.settle()

    def _place(self, view, where):
        point = where if isinstance(where, QPointF) else self.spot(view, where).rect.center()
        return self.card(view).view.to_widget(point)


class BareViewer(Viewer):
    """Shows each view from a bare frame, without a window or threads. It is many times as quick as a User."""

    def __init__(self):
        self.cards = {}

    def start(self, preset=None, **settings):
        """Begins with a new workspace on these settings."""
        self.open(new_run(settings, preset))

    def open(self, run):
        self.close()
        self.workspace = Workspace(Project(run))
        self.editor = Editor(self.workspace)

    def show(self, **options):
        self.editor.show(options)

    def train(self, steps=None):
        self.workspace.train(steps)

    def train_for(self, epochs):
        self.workspace.change({"epochs": epochs})
        self.train()

    def card(self, name, size=(620, 380)):
        """The view's card, on the workspace as it is now. The size counts when it is first shown."""
        self.editor.refresh_frame()
        if name not in self.cards:
            self.cards[name] = Card(name, self.editor)
            self.cards[name].resize(*size)
        card = self.cards[name]
        if card.frame is not self.editor.frame:
            card.present(self.editor.frame)
            card.show()
            QApplication.processEvents()
        return card

    def settle(self):
        for name in self.cards:
            self.card(name)

    def close(self):
        for card in self.cards.values():
            card.hide()
            card.deleteLater()
        self.cards = {}
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
