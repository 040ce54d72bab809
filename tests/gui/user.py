"""Works the window through its widgets, as a person would."""

import time
from contextlib import contextmanager

from PySide6.QtCore import QLibraryInfo, QMimeData, QPoint, Qt, QTimer, QUrl, QVersionNumber
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QSlider,
    QWidget,
)

from mlpsim.experiment.setup.new_run import new_run
from mlpsim.gui.builder.rows import Fold
from tests.gui.viewer import LEFT, NO_KEYS, Viewer
from tests.gui.viewer import NO_BUTTON as NO_BUTTON

PATIENCE_SECONDS = 60


class User(Viewer):
    """A control is a widget or its object name; a builder row is named by its setting.

    Each action returns once the window shows its result. Training goes on meanwhile.
    """

    def __init__(self, window):
        self.window, self.session, self.workspace = window, window.session, window.session.workspace

    @property
    def status(self):
        return self.window.status.text.text()

    @property
    def notice(self):
        return self.window.notice.text.text() if self.window.notice.isVisible() else ""

    def figure(self, name):
        """The title and value of a figure in the run bar."""
        figure = self.find(name)
        return figure.title.text(), figure.value.text()

    def complaint(self, setting):
        """What the builder says under a setting's row."""
        complaint = self.find(setting).complaint
        return complaint.text() if complaint.isVisible() else ""

    def find(self, control, kind=QWidget):
        """The control, or the first `kind` on show inside it, unfolded and scrolled into view."""
        widget = control
        if isinstance(control, str):
            named = self.window.findChildren(QWidget, control)
            assert named, f"Nothing is called {control}."
            widget = next((each for each in named if each.isVisible()), named[0])
        if self.window.builder.isAncestorOf(widget):
            self.window.builder.reveal(widget)
        found = [w for w in (widget, *widget.findChildren(kind)) if isinstance(w, kind) and w.isVisible()]
        assert found, f"{control} shows no {kind.__name__}."
        return found[0]

    def unfold(self):
        for fold in self.window.findChildren(Fold):
            fold.set_open(True)
        self.settle()

    def click(self, control):
        button = self.find(control, QAbstractButton)
        assert button.isEnabled(), f"{control} is disabled."
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))  # a check box is at the left
        self.settle()

    def type(self, control, text, enter=True):
        field = self.find(control, QLineEdit)
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, str(text))
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def choose(self, control, choice):
        """Picks from a drop-down list, by the choice's name or its text."""
        chooser = self.find(control, QComboBox)
        index = max(chooser.findData(choice), chooser.findText(choice))
        assert index >= 0, f"{control} does not offer {choice}."
        chooser.showPopup()
        chooser.view().setCurrentIndex(chooser.model().index(index, 0))
        QTest.keyClick(chooser.view(), Qt.Key.Key_Return)
        self.settle()

    def choices(self, control):
        chooser = self.find(control, QComboBox)
        return [chooser.itemData(index) for index in range(chooser.count())]

    def slide(self, control, value):
        self.find(control, QSlider).setValue(value)
        self.settle()

    def press(self, keys):
        """Such as "Shift+F5". They go to whatever has the focus."""
        self.window.activateWindow()
        self.wait_until(self.window.isActiveWindow)
        QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(keys))
        self.settle()

    def action(self, text):
        """A menu entry, by its text without the mnemonic and ellipsis."""
        actions = self.window.menuBar().findChildren(QAction)
        found = [each for each in actions if each.text().replace("&", "").rstrip("…") == text]
        assert found, f"No menu has {text}."
        return found[0]

    def menu(self, text):
        assert self.action(text).isEnabled(), f"{text} is disabled."
        self.action(text).trigger()
        self.settle()

    def drop(self, *paths, on=None):
        """Drop files on the window, or on the widget that is given."""
        target = on or self.window
        data, place = QMimeData(), target.rect().center()
        if QLibraryInfo.version() >= QVersionNumber(6, 12):  # earlier versions take only whole pixels
            place = place.toPointF()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(place, Qt.DropAction.CopyAction, data, LEFT, NO_KEYS)
            QApplication.sendEvent(target, event)
            assert event.isAccepted()
        self.settle()

    def start(self, **settings):
        """Loads an experiment without the dialogs, for tests of what comes after them."""
        self.session.load("Reading", lambda report: new_run(settings, report=report))
        self.settle()
        assert not self.notice

    def card(self, name):
        return self.window.tabs.cards[name]

    @contextmanager
    def answering(self, *answers):
        """Answers the dialogs that open, in order, and fails unless each of them came.

        A message box takes a button's name, such as "Discard". A file dialog takes a path, or None to cancel.
        """
        waiting, unexpected = list(answers), []

        def answer():
            dialog = QApplication.activeModalWidget()
            if dialog is None:
                return
            if not waiting:
                unexpected.append(dialog.windowTitle())
            given = waiting.pop(0) if waiting else None
            if isinstance(dialog, QMessageBox) and given in QMessageBox.StandardButton.__members__:
                dialog.button(QMessageBox.StandardButton[given]).click()
            elif isinstance(dialog, QFileDialog) and given:
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(given))
                timer.stop()  # on Windows it could fire again first, and take this dialog for another
                QTimer.singleShot(0, lambda: accept(dialog))
            else:
                dialog.reject()

        def accept(dialog):
            timer.start()  # the dialog may ask in turn, which the timer must answer
            dialog.accept()

        timer = QTimer(interval=20)
        timer.timeout.connect(answer)
        timer.start()
        try:
            yield
        finally:
            timer.stop()
        assert not waiting, f"No dialog asked for {waiting}."
        assert not unexpected, f"Dialogs opened unasked: {unexpected}."

    def wait_until(self, condition):
        """Looks less often as the wait grows long, since each frame drawn holds up the work waited for."""
        began = time.monotonic()
        while not condition():
            waited = time.monotonic() - began
            assert waited < PATIENCE_SECONDS, f"Waited in vain. The status line says: {self.status}"
            QApplication.processEvents()
            time.sleep(min(0.002 + waited / 5, 0.2))  # QTest.qWait would keep the GIL from that work

    def settle(self):
        """Until nothing is being read or written, and the window shows it."""
        self.session.poll()
        self.wait_until(lambda: not (self.session.tasks.keeps_user_waiting))
        self.session.poll()
        QApplication.processEvents()

    def wait(self):
        """Until the window is idle: training has stopped too."""
        self.wait_until(lambda: not self.session.trainer.running)
        self.settle()

    def train(self):
        """Presses Train, and waits for the run to end."""
        self.click("train")
        self.wait()

    def train_for(self, epochs):
        self.type("epochs", epochs)
        self.train()
