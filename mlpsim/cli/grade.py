"""The `mlpsim grade` command."""

from pathlib import Path

import click
from tqdm import tqdm

from mlpsim.data.tables.columns import first_few
from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.learning.threads import one_thread
from mlpsim.storage.atomic import check_writable
from mlpsim.walkthroughs.course import locate
from mlpsim.walkthroughs.labs.gradebook import essay_questions, write_essays, write_grades
from mlpsim.walkthroughs.labs.grading import grade_class
from mlpsim.walkthroughs.labs.lab_file import is_lab
from mlpsim.walkthroughs.reading import read_walkthrough


@click.command()
@click.argument("lab")
@click.argument("hand_ins", metavar="FOLDER", type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), required=True, help="The .csv file to write."
)
@click.option("--force", is_flag=True, help="Replace the grades and the essays' page if they exist.")
def grade(lab: str, hand_ins: Path, output: Path, force: bool) -> None:
    """Grade a folder or zip of hand-ins. Each task is judged again from its stored weights.

    LAB is the Markdown file with the solutions. The essays go to a web page beside the grades.
    """
    if is_lab(Path(lab)):
        raise InputError(f"{lab} is the students' copy, without solutions. Give the lab's own .md file.")
    walkthrough = read_walkthrough(locate(lab))
    if output.suffix.lower() != ".csv":
        raise InputError(f"The name of the grades must end in .csv, and {output} does not.")
    essays = output.with_name(f"{output.stem}-essays.html") if essay_questions(walkthrough) else None
    for path in filter(None, (output, essays)):
        check_writable(path)
        if path.exists() and not force:
            raise InputError(
                f"{path} exists, and may hold marks of yours. Choose another name, or add --force."
            )
    with one_thread(), tqdm(unit=" files", leave=False, disable=None) as bar:
        grades = grade_class(walkthrough, hand_ins, bar.update)
    write_grades(walkthrough, grades.rows, output)
    flagged = [row for row in grades.rows if row.marks.flags]
    for row in flagged:
        _echo(f"{row.student}: {', '.join(dict.fromkeys(flag.kind for flag in row.marks.flags))}")
    if grades.passed_over:
        count = counted(len(grades.passed_over), "file")
        names = first_few([Path(name).name for name in grades.passed_over])
        _echo(f"Passed over {count} of other kinds: {names}")
    click.echo(f"Wrote {counted(len(grades.rows), 'row')} to {output}, of which {len(flagged)} flagged.")
    if essays:
        write_essays(walkthrough, grades.rows, essays)
        click.echo(f"The essays are in {essays}.")


def _echo(line: str) -> None:
    """Print a line that holds students' text, without the characters that would steer the terminal."""
    click.echo("".join(letter if letter.isprintable() else "?" for letter in line))
