"""A student's answers and checks, as a section of the HTML report."""

from collections import Counter
from html import escape
from pathlib import Path

from mlpsim.storage.projects.stored_paths import without_folders
from mlpsim.storage.report import Section
from mlpsim.walkthroughs.format import Step, Walkthrough
from mlpsim.walkthroughs.progress import Progress, Reply, StepRecord, TaskRecord
from mlpsim.walkthroughs.prose import to_html

STUDENT_ELEMENT = "mlpsim-student"


def student_label(progress: Progress) -> str:
    name = progress.student or "No name given"
    return f"{name} ({progress.student_id})" if progress.student_id else name


def hand_in(walkthrough: Walkthrough, progress: Progress) -> list[Section]:
    """Return the part of the hand-in that people read. `labs.record` makes the part that is graded."""
    records = {step: progress.records.get(step.key, StepRecord()) for step in walkthrough.steps}
    tasks = [record.task for step, record in records.items() if step.task]
    marked = [record.ask for step, record in records.items() if step.block.ask and not step.block.ask.free]
    unaided = sum(work.passed and not work.was_helped for work in tasks)
    summary = [f"{unaided} of {len(tasks)} tasks passed unaided"]
    if shown := sum(work.shown for work in tasks):
        summary.append(f"{shown} with Show me")
    if seen := sum(work.passed and work.solution_seen and not work.shown for work in tasks):
        summary.append(f"{seen} after seeing the solution")
    if marked and walkthrough.is_student_copy:
        summary.append(f"{sum(bool(reply.given) for reply in marked)} of {len(marked)} questions answered")
    elif marked:
        first_time = sum(bool(each.right) and len(each.given) == 1 and not each.was_helped for each in marked)
        summary.append(f"{first_time} of {len(marked)} questions right at the first try")
    student = f'<strong id="{STUDENT_ELEMENT}">{escape(student_label(progress))}</strong>'
    opening = f"<p>{student}: {'; '.join(summary)}.</p>"
    steps = [
        f'<div class="step"><h3>{number}. {escape(step.title)}</h3>{parts}</div>'
        for number, (step, record) in enumerate(records.items(), start=1)
        if (parts := _parts(step, record, walkthrough.path.parent))
    ]
    closing = _line("The rest of this report is the experiment as it stood at the end.", "muted")
    return [Section("Answers and checks", "\n".join([opening, *steps, closing]))]


def _parts(step: Step, record: StepRecord, folder: Path) -> str:
    block, parts = step.block, []
    if block.predict:
        question = record.predict.question or block.predict.question
        parts.append(_reply("Prediction", question, record.predict, folder))
    if step.task:
        parts.append(_titled("Task", record.task.goal or step.task.goal, folder))
        parts.append(_work(record.task, step.task.check.text, folder))
    if block.ask:
        parts.append(_reply("Question", record.ask.question or block.ask.question, record.ask, folder))
    return "\n".join(parts)


def _reply(kind: str, question: str, reply: Reply, folder: Path) -> str:
    lines = [_titled(kind, question, folder)]
    for place, given in enumerate(reply.given, start=1):
        right = reply.right if place == len(reply.given) or reply.right is None else False
        mark = {True: _line("Right", "right"), False: _line("Wrong", "wrong"), None: ""}[right]
        said = to_html(given, folder) if reply.choices else "".join(map(_line, given.splitlines()))
        lines.append(f"<blockquote>{said}{mark}</blockquote>")
    if draft := reply.draft.strip():
        lines.append(f"<blockquote>{''.join(map(_line, draft.splitlines()))}</blockquote>")
    if reply.shown or not (reply.given or draft):
        lines.append(_line("The answer was shown." if reply.shown else "Not answered.", "wrong"))
    if reply.shown_earlier:
        lines.append(_line("The answer was shown before the walkthrough was begun afresh.", "wrong"))
    if reply.earlier_tries:
        lines.append(_line(f"Wrong answers before it was begun afresh: {reply.earlier_tries}", "muted"))
    if reply.truth and not reply.right:
        lines.append(_titled("Right answer", reply.truth, folder))
    return "\n".join(lines)


def _work(work: TaskRecord, check: str, folder: Path) -> str:
    if work.passed and work.solution_seen and not work.shown:
        lines = [_line("Passed, after seeing the solution", "right")]
    elif work.passed:
        lines = [_line("Passed, after Show me" if work.shown else "Passed", "right")]
    else:
        lines = [_line("Done by Show me." if work.shown else "Not done.", "wrong")]
    if work.passed or work.shown:  # until then it would give the answer away
        lines.append(f'<p class="muted">Check: <code>{escape(check)}</code></p>')
    for title, values in (("Measured", work.values), ("Changed", work.settings)):
        if values:
            listed = "; ".join(f"{name} {without_folders(value)}" for name, value in values.items())
            lines.append(_line(f"{title}: {listed}", "muted"))
    if work.earlier_tries:
        lines.append(_line(f"Wrong attempts before it was begun afresh: {work.earlier_tries}", "muted"))
    for hint, times in Counter(work.hints).items():
        title = f"Hint, {times} times" if times > 1 else "Hint"
        lines.append(f'<div class="muted">{_titled(title, hint, folder)}</div>')
    return "\n".join(lines)


def _titled(title: str, text: str, folder: Path) -> str:
    body, lead = to_html(text, folder), f"<p><strong>{title}:</strong> "
    return lead + body.removeprefix("<p>") if body.startswith("<p>") else f"{lead}</p>{body}"


def _line(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(text)}</p>'
