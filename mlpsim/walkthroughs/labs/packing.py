"""Packs a lab for students, once it has passed its check and a rehearsal of its grading."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from mlpsim.data.data_files import DataFiles, fingerprint
from mlpsim.data.readers.data_formats import is_table
from mlpsim.data.readers.file import on_disk
from mlpsim.data.readers.idx import is_idx
from mlpsim.data.readers.lists import is_list
from mlpsim.data.readers.names import has_image_extension, is_clutter
from mlpsim.errors import InputError
from mlpsim.experiment.setup.presets import ANY_FACES
from mlpsim.storage.atomic import check_writable, replacing
from mlpsim.walkthroughs.checking import CheckOptions, check
from mlpsim.walkthroughs.format import Walkthrough
from mlpsim.walkthroughs.labs.lab_file import is_lab, unpack_lab, write_lab
from mlpsim.walkthroughs.labs.marking import Marker
from mlpsim.walkthroughs.labs.record import record_of
from mlpsim.walkthroughs.labs.rehearsal import rehearse
from mlpsim.walkthroughs.labs.student_copy import named_data, named_pictures
from mlpsim.walkthroughs.progress import Progress
from mlpsim.walkthroughs.reading import is_walkthrough, read_walkthrough
from mlpsim.walkthroughs.staging import StepPreparer

SEEDS_TO_CHECK = 10  # for a lab that draws its seeds from the students' ids


class FaultyLabError(InputError):
    """A lab fails its check. The message has a line for each fault."""


def pack_lab(
    lab: Walkthrough, path: Path, options: CheckOptions | None = None, force: bool = False
) -> list[PurePosixPath]:
    """Write the file for students, and return the names of the data, projects and pictures in it."""
    if path.suffix.lower() != ".zip":
        raise InputError(f"A packed lab's name must end in .zip, and {path} does not.")
    check_writable(path)
    if path.exists() and not (force or is_lab(path)):
        raise InputError(f"{path} exists, and is not a packed lab. Choose another name, or add --force.")
    files = _named_files(lab)
    if faults := check(lab, SEEDS_TO_CHECK if lab.has_student_seeds else 1, options):
        raise FaultyLabError("\n".join(faults))
    # The rehearsal has the file's own seed, with which the check has shown that every task can be passed.
    marker = Marker(replace(lab, has_student_seeds=False))
    files |= _files_read_as_data(lab, marker)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "lab.zip")
        write_lab(lab, files, draft)
        student_copy = read_walkthrough(unpack_lab(draft, Path(scratch)))
        if faults := list(_faults_of_rehearsal(marker, student_copy, Path(scratch, "snapshots"))):
            raise FaultyLabError("\n".join(faults))
        with draft.open("rb") as packed, replacing(path) as stream:
            shutil.copyfileobj(packed, stream)
    return list(files)


def _named_files(lab: Walkthrough) -> dict[PurePosixPath, Path]:
    """Return the files that the student copy names, by their names in the zip."""
    files = {}
    for path in (*named_data(lab), *named_pictures(lab)):
        if not path.is_relative_to(lab.path.parent) or ".." in path.relative_to(lab.path.parent).parts:
            raise InputError(f"{path} is outside the lab's folder. Move it there, so that it can be packed.")
        if path.is_file():
            files[PurePosixPath(path.relative_to(lab.path.parent).as_posix())] = path
    return files


def _files_read_as_data(lab: Walkthrough, marker: Marker) -> dict[PurePosixPath, Path]:
    """Return the files in the lab's folder that examples came from, as in a folder or a list that it names.

    Whatever else lies there, such as the teacher's notes, stays behind.
    """
    read = DataFiles()
    for index in range(len(lab.steps)):
        if lab.steps[lab.setup_step_of(index)].block.setup is not None:  # A project holds its own data.
            read = read.joined_with(marker.reference.step(index, ANY_FACES).found.problem.dataset.files)
    tables, files = {file.path for file in read.named}, {}
    if not (tables or read.pictures):
        return {}
    for path in _files_under([lab.path.parent, *filter(Path.is_symlink, named_data(lab))]):
        if has_image_extension(path.name):
            is_read = fingerprint(path) in read.pictures
        else:
            is_read = os.path.realpath(path) in tables and _can_hold_examples(path)
        if is_read:
            files[PurePosixPath(path.relative_to(lab.path.parent).as_posix())] = path
    return files


def _can_hold_examples(path: Path) -> bool:
    """Return whether a file is of a kind that holds data. The readers also glance at files that are not."""
    return not is_walkthrough(path) and (is_table(path) or is_list(path) or is_idx(on_disk(path)))


def _files_under(folders: list[Path]) -> Iterator[Path]:
    for folder in folders:
        for parent, subfolders, names in os.walk(folder):
            subfolders[:] = sorted(name for name in subfolders if not is_clutter(name))
            yield from (Path(parent, name) for name in sorted(names) if not is_clutter(name))


def _faults_of_rehearsal(marker: Marker, student_copy: Walkthrough, folder: Path) -> Iterator[str]:
    """Yield what keeps the solutions from earning every point, when they are played on the packed files."""
    lab = marker.lab
    try:
        player = rehearse(lab, StepPreparer(student_copy), Progress(), folder)
    except InputError as error:
        yield f"{lab.path}: The student copy cannot be played. {error}"
        return
    marks = marker.marks_of(record_of(student_copy, player.progress, player.snapshots))
    for flag in marks.flags:
        yield f"{lab.path}: The solutions' own hand-in would be flagged. {flag.reason}."
    for index, step in enumerate(lab.steps):
        parts = (("task", step.block.task, marks.tasks), ("question", step.block.ask, marks.questions))
        for kind, part, earned in parts:
            if part and earned.get(index, part.points) < part.points:
                place = f"{lab.path}, line {step.line}: In '{step.title}'"
                yield f"{place}, the {kind} cannot be marked from a hand-in."
