"""The part of a hand-in that is graded: JSON in an element of the page. The field names are the format."""

import base64
import html
import json
import re
from contextlib import suppress
from datetime import UTC, datetime

from pydantic import AwareDatetime, BaseModel, ConfigDict

from mlpsim.errors import InputError
from mlpsim.storage.opening import DAMAGE
from mlpsim.storage.report import Section
from mlpsim.walkthroughs.format import Walkthrough
from mlpsim.walkthroughs.hand_in import STUDENT_ELEMENT
from mlpsim.walkthroughs.labs.student_copy import lab_version
from mlpsim.walkthroughs.progress import Progress
from mlpsim.walkthroughs.snapshots import SnapshotStore

VERSION = 1
_RECORD_ELEMENT = "mlpsim-record"
_MOST_JSON_VALUES = 200_000  # Parsed JSON takes many times its size.


class HandInRecord(BaseModel):
    model_config = ConfigDict(defer_build=True)

    version: int = VERSION
    lab_title: str
    lab_version: str
    from_student_copy: bool
    saved_at: AwareDatetime
    progress: Progress
    snapshots: dict[str, str]  # by name, in Base64


def record_of(walkthrough: Walkthrough, progress: Progress, store: SnapshotStore) -> HandInRecord:
    snapshots = {}
    for name in sorted(progress.snapshots_in_use()):
        with suppress(FileNotFoundError):  # The other tasks can still be graded.
            snapshots[name] = base64.b64encode(store.content(name)).decode()
    return HandInRecord(
        lab_title=walkthrough.title,
        lab_version=lab_version(walkthrough),
        from_student_copy=walkthrough.is_student_copy,
        saved_at=datetime.now(UTC),
        progress=progress,
        snapshots=snapshots,
    )


def record_section(walkthrough: Walkthrough, progress: Progress, store: SnapshotStore) -> Section:
    """Return the section of a hand-in that holds its record."""
    return section_holding(record_of(walkthrough, progress, store))


def section_holding(record: HandInRecord) -> Section:
    """Return the record as text on the page, which survives where a browser or a platform drops scripts."""
    text = json.dumps({**record.model_dump(), "saved_at": record.saved_at.isoformat()}, indent=1)
    summary = '<summary class="muted">The answers, settings and weights, for a program to read</summary>'
    content = f'<pre id="{_RECORD_ELEMENT}">{html.escape(text, quote=False)}</pre>'
    return Section("Record for grading", f"<details>{summary}{content}</details>")


def read_record(page: bytes) -> HandInRecord:
    """Return the record in a page, or raise InputError with the reason why there is none."""
    text = _element_text(page, _RECORD_ELEMENT)
    if text is None:
        raise InputError("it holds no record, so it is cut short or is not a hand-in")
    if text.count(",") + text.count("[") + text.count("{") > _MOST_JSON_VALUES:
        raise InputError("its record is larger than the limit")
    try:
        content = json.loads(text)
        is_newer = content["version"] > VERSION
        record = None if is_newer else HandInRecord.model_validate(content)
    except DAMAGE:
        raise InputError("its record is cut short or damaged") from None
    if record is None:
        raise InputError("it was saved by a newer mlpsim")
    return record


def student_on_page(page: bytes) -> str:
    """Return the name and id that a reader of the page sees."""
    return _element_text(page, STUDENT_ELEMENT) or ""


def _element_text(page: bytes, name: str) -> str | None:
    """Return the text of the element with this id. What a student types is escaped, and cannot pose as it."""
    found = re.search(rb"<\w{1,9} [^<>]{0,200}" + name.encode() + rb"[^<>]{0,200}>([^<]*)", page)
    return html.unescape(found[1].decode(errors="replace")) if found else None
