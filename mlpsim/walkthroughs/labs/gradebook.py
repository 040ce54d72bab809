"""Writes a class's marks as a spreadsheet, and its essays as a page. What students typed stays text."""

from html import escape
from pathlib import Path

from mlpsim.data.words import counted
from mlpsim.storage.report import Section, write_page
from mlpsim.storage.spreadsheet import save_csv
from mlpsim.walkthroughs.format import Question, Walkthrough
from mlpsim.walkthroughs.labs.grading import Grade
from mlpsim.walkthroughs.prose import to_html


def essay_questions(lab: Walkthrough) -> dict[int, Question]:
    """Return the questions that a teacher must mark, by the index of their step."""
    asked = {index: step.block.ask for index, step in enumerate(lab.steps)}
    return {index: question for index, question in asked.items() if question and question.free}


def points_on_offer(lab: Walkthrough) -> float:
    """Return the points of the tasks and questions that are marked automatically."""
    tasks = [step.block.task.points for step in lab.steps if step.block.task]
    asked = [step.block.ask.points for step in lab.steps if step.block.ask and not step.block.ask.free]
    return sum(tasks) + sum(asked)


def write_grades(lab: Walkthrough, rows: list[Grade], path: Path) -> None:
    parts: list[tuple[str, int, float]] = []
    for index, step in enumerate(lab.steps):
        if step.block.task:
            parts.append(("task", index, step.block.task.points))
        if step.block.ask:
            parts.append(("essay" if step.block.ask.free else "question", index, step.block.ask.points))
    heads = [f"{kind} {index + 1}: {lab.steps[index].title} ({points:g})" for kind, index, points in parts]
    table: list[list[object]] = [
        ["student", "name", "id", "points", "out of", "flags", *heads, "wrong attempts", "details", "file"]
    ]
    for row in rows:
        marks = row.marks
        earned = {"task": marks.tasks, "question": marks.questions, "essay": {}}
        totals = [float(marks.total) if row.is_readable else "", float(points_on_offer(lab))]
        flags = ", ".join(dict.fromkeys(flag.kind for flag in marks.flags))
        cells = [earned[kind].get(index, "") for kind, index, _ in parts]
        details = " ".join(f"{text}." for text in [*(flag.reason for flag in marks.flags), *marks.notes])
        attempts = marks.wrong_attempts if row.is_readable else ""
        table.append(
            [row.student, row.name, row.student_id, *totals, flags, *cells, attempts, details, row.file]
        )
    save_csv(path, table, "utf-8-sig")  # without its mark, Excel would garble the accents in names


def write_essays(lab: Walkthrough, rows: list[Grade], path: Path) -> None:
    """Write a page with each essay question, and under it every student's answer."""
    sections, readable = [], [row for row in rows if row.is_readable]
    for index, question in essay_questions(lab).items():
        parts = [
            to_html(question.question, lab.path.parent),
            f'<p class="muted">Points: {question.points:g}</p>',
        ]
        for row in readable:
            essay = row.marks.essays[index]
            answer = (
                f'<p class="sentence">{escape(essay)}</p>' if essay else '<p class="muted">Not answered.</p>'
            )
            parts.append(f'<div class="step"><h3>{escape(row.student)}</h3>{answer}</div>')
        sections.append(Section(f"{index + 1}. {lab.steps[index].title}", "\n".join(parts)))
    write_page(path, f"{lab.title}: essays", counted(len(readable), "student"), sections)
