"""Works the walkthrough's panel through its widgets."""

from PySide6.QtTest import QTest

from tests.gui.user import LEFT, User


class Student(User):
    def __init__(self, window):
        super().__init__(window)
        self.panel = window.panel

    @property
    def player(self):
        return self.window.guide.player

    @property
    def step(self):
        """The title in the step list. A ✓ stands for the icon of a step that is done."""
        steps = self.panel.steps
        title = steps.currentText().partition(": ")[2]
        return title if steps.itemIcon(steps.currentIndex()).isNull() else f"{title}  ✓"

    def settle(self):
        super().settle()
        self.wait_until(lambda: self.session.tasks.idle)
        super().settle()

    def walkthroughs(self, text):
        """Picks an entry of the Walkthroughs menu, which is filled as it opens."""
        self.entry(text).trigger()
        self.settle()

    def entry(self, text):
        menu = self.action("Walkthroughs").menu()
        menu.aboutToShow.emit()
        entries = [*menu.actions()]
        entries += [each for group in menu.actions() if group.menu() for each in group.menu().actions()]
        entries = [each for each in entries if each.isEnabled() and not each.menu()]
        names = {each.text().partition("\t")[0].replace("&", "").rstrip("…"): each for each in entries}
        return next(
            each
            for name, each in names.items()
            if text in (name.split("  ")[-1], name.partition(" (")[2][:-1])
        )

    def go_to(self, title):
        titles = [step.title for step in self.player.walkthrough.steps]
        self.choose(self.panel.steps, str(titles.index(title)))

    def answer(self, given):
        """Answers the prediction or question that is waiting."""
        part = getattr(self.panel, self.player.waiting)
        if part.choices:
            choice = next(each for each in part.choices if each.prose.markdown == given)
            QTest.mouseClick(self.find(choice), LEFT)
        elif part.number.isVisible():
            self.type(part.number, given, enter=False)
        else:
            self.find(part.words).clear()
            QTest.keyClicks(part.words, given)
        self.click(part.submit)

    def show_me(self):
        self.click(getattr(self.panel, self.player.waiting).show_me)
        self.wait_until(lambda: not self.player.showing)
        self.wait()

    def says(self, name):
        """The verdict and the feedback in the box for `predict`, `task` or `ask`."""
        part = self.find(getattr(self.panel, name))
        sign = {"tick": "✓ ", "cross": "✗ ", None: ""}[part.verdict.icon_name]
        return sign + part.verdict.text(), part.feedback.markdown
