import codecs
import re

import pytest
from PIL import Image

from mlpsim.errors import InputError
from mlpsim.walkthroughs.checking import check
from mlpsim.walkthroughs.prose import check_prose, filled, to_html
from mlpsim.walkthroughs.reading import read_walkthrough
from tests.data.support import POSES, write_faces, write_files
from tests.walkthroughs.support import LESSON, edited, line_of, one_step, read

ACCENTED = edited("How fast should it learn?", "How fast should a naïve net’s weights move – ±½?")
FRONT_MATTER = "---\ntitle: Rates\ntags: [week 3]\n---\n\n"
SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 unmarked": lambda text: text.encode("utf-16-le"),
}
ABOVE_THE_TITLE = {
    "blank lines": "\n \n\n",
    "front matter": FRONT_MATTER,
    "both": "\n" + FRONT_MATTER,
    "front matter with a comment": "---\n# made by an editor\ntitle: Rates\n---\n",
}


def content(walkthrough):
    steps = [(step.title, step.text, step.written) for step in walkthrough.steps]
    return walkthrough.title, walkthrough.about, walkthrough.minutes, steps


def complaint(folder, text):
    """The line and the message."""
    with pytest.raises(InputError) as caught:
        read(folder, text)
    found = re.fullmatch(rf"{re.escape(str(folder / 'lesson.md'))}, line (\d+): (.+)", str(caught.value))
    assert found, caught.value
    return int(found[1]), found[2]


def test_what_is_read(tmp_path):
    walkthrough = read(tmp_path)
    assert content(walkthrough)[:3] == ("Rates", "How fast should it learn?", 5)
    assert [step.title for step in walkthrough.steps] == ["Slow", "Count", "Faster", "Choose", "Reflect"]
    assert (walkthrough.name, walkthrough.task_count) == ("lesson", 2)
    assert {"source", "epochs", "seed"} <= walkthrough.steps[2].locked
    assert not {"rate", "momentum", "train"} & walkthrough.steps[2].locked


# The mistake is on the line of the new text's end.
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("minutes: 5", "minutes: five", "minutes"),
        ("minutes: 5", "version: 3", "newer mlpsim"),
        ("rate: 0.0005", "rate: fast", "cannot be 'fast'"),
        ("source: moons", "source: mons", "'mons'"),
        ("setup: slow\nonly: []", "only: []\nsetup: slw", "Did you mean 'slow'?"),
        ("setup: slow\nonly: []", "setup:\n  preset: slow\n  hidden: 2\n  rat: 1", "Did you mean 'rate'?"),
        ("setup: slow\nonly: []", "setup:\n  preset: slow\n  hidden: 2\n  rate: -1", "cannot be '-1'"),
        ("setup: slow\nonly: []", "setup: {rate: 1}", "needs a preset or a source"),
        ("spotlight: rate", "spotlite: rate", "Did you mean 'spotlight'?"),
        ("spotlight: rate", "spotlight:\n  - rate\n  - eror-view", "Did you mean 'error-view'?"),
        ("spotlight: rate", "only: rate", "'only' is given twice"),
        ("spotlight: rate", "show: {tab: inner}", "cannot be 'inner'"),
        ("only: rate momentum", "only: rate momentun", "Did you mean 'momentum'?"),
        ("check: finished\n", "check: finishd", "Did you mean 'finished'?"),
        ("check: finished\n", "check: epoch = 3", "cannot be read"),
        ("check: finished\n", "check: activation == tanh", "needs quotes"),
        ("solution: train", "solution:\n    - restart\n    - trian", "Did you mean 'train'?"),
        ("solution: train", "solution: {train: lots}", "whole number"),
        ("{slow_error: train_error}", "{rate: train_error}", "is taken"),
        ("hint: Multiply.", "hint: Think: multiply.", "needs quotes"),
        ("  hint: Multiply.", "\thint: Multiply.", "Indent with spaces"),
        ("hint: Multiply.", "hint: {{ epoch }}", "needs quotes"),
        ("hint: Multiply.", "hint: [a, b]", "hint"),
        ("hint: Multiply.", "hint: |\n    One line,\n    and {{ epoc }}.", "Did you mean 'epoch'?"),
        ("hint: Multiply.", "within: close", "number or a percentage"),
        ("hint: Multiply.", "within: nan", "number or a percentage"),
        ("The rate is {{ rate }}.", "The rate\nis\n{{ rat }}.", "Did you mean 'rate'?"),
        ("The rate is {{ rate }}.", "It was {{ slow_error }}.", "'slow_error'"),
        ("The rate is {{ rate }}.", "- One\n- Two $\\frac{1$", "cannot be typeset"),
        ("The rate is {{ rate }}.", "See\n![it](plot.png)", "no picture 'plot.png'"),
        ("## Choose", "## Count", "Two steps are called 'Count'"),
        ("spotlight: rate", "views: eror", "Did you mean 'error'?"),
        ("spotlight: rate", "project: gone.mlpsim", "no project 'gone.mlpsim'"),
        ("## Choose", "##", "needs a title"),
    ],
)
def test_a_mistake_is_reported_with_its_line(tmp_path, old, new, message):
    text = edited(old, new + "\n" * old.endswith("\n"))
    line, said = complaint(tmp_path, text)
    assert message in said
    assert line == line_of(old, LESSON) + new.count("\n")


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("", "", "begins with its title"),
        ("Notes\n\n# Title\n", "Notes", "begins with its title"),
        ("# Title\n\nText\n", "# Title", "no steps"),
        ("# Title\n\n## Step\n", "## Step", "needs a yaml block with a setup"),
        (one_step("setup: xor") + "\n```yml\nonly: []\n```", "```yml", "one yaml block"),
        (edited("  check: finished\n", ""), "task:", "'check' is missing"),
        (edited("spotlight: rate", "was: Slow"), "## Faster", "progress under the title 'Slow'"),
        (edited(", right: yes", ""), "ask:\n  question: Which", "No choice is marked"),
        (edited("train_error}\n```", "train_error}"), "```yaml\nsetup: slow", "not closed"),
    ],
    ids=range(9),
)
def test_a_missing_part_is_reported_where_it_belongs(tmp_path, text, place, message):
    line, said = complaint(tmp_path, text)
    assert message in said
    assert line == line_of(place, text)


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_as_editors_save_them(tmp_path, form):
    save = SAVED_AS[form]
    for text in (ACCENTED, one_step("setup: xor", "Café")):
        assert content(read(tmp_path, save(text))) == content(read(tmp_path, text))
    faulty = edited("spotlight: rate", "spotlight: rat", ACCENTED)
    assert complaint(tmp_path, save(faulty))[0] == line_of("spotlight: rat", faulty)


@pytest.mark.parametrize("above", ABOVE_THE_TITLE)
def test_what_editors_put_above_the_title(tmp_path, above):
    text = ABOVE_THE_TITLE[above] + LESSON
    assert content(read(tmp_path, text)) == content(read(tmp_path))
    faulty = edited("spotlight: rate", "spotlight: rat", text)
    assert complaint(tmp_path, faulty)[0] == line_of("spotlight: rat", faulty)


def test_what_cannot_be_read_says_why(tmp_path):
    for path, cause in ((tmp_path / "gone.md", "No such file"), (tmp_path, "cannot be read")):
        with pytest.raises(InputError, match=cause):
            read_walkthrough(path)
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read(tmp_path, b"PK\x03\x04\x14\x00\x06\x00")


@pytest.mark.parametrize(
    "block",
    [
        "setup: !!python/object/apply:os.mkdir [ran]",
        "setup: xor\nclaims: __import__('os').mkdir('ran')",
        "setup: xor\nask: {question: \"{{ open('ran', 'w') }}\"}",
        "setup: &loop [*loop]",
        "setup: " + "[" * 2000 + "]" * 2000,
        "setup: xor\n---\nsetup: xor",
        "setup: xor\x07" + " " * 200,  # long enough to pass for text
        'setup: xor\nask: {question: "\\ud800"}',
        'setup: xor\nask: {question: "\\U99999999"}',
        'setup: {source: "a\\0b"}',
        "setup: {source: " + "x" * 5000 + "}",
        "setup: xor\nask: {question: '![](" + "x" * 5000 + ".png)'}",
        "setup: {source: encoder-" + "9" * 5000 + "}",
        "- setup",
    ],
    ids=lambda block: ascii(block[:45]),
)
def test_nothing_in_a_file_runs_or_raises(tmp_path, monkeypatch, block):
    monkeypatch.chdir(tmp_path)
    try:
        assert check(read(tmp_path, one_step(block)))
    except InputError as error:
        assert "lesson.md, line" in str(error)
    assert [path.name for path in tmp_path.iterdir()] == ["lesson.md"]


@pytest.mark.parametrize(
    "value", ["", "[]", "[[a]]", "{a: {b: c}}", "9" * 5000], ids=lambda value: value[:12]
)
@pytest.mark.slow
def test_any_key_with_the_wrong_kind_of_value_gets_a_message(tmp_path, value):
    lesson = edited("minutes: 5", "version: 1")
    for found in re.finditer(r"\b\w+: ([^{}\[\],\n]+)", lesson):
        try:
            read(tmp_path, lesson[: found.start(1)] + value + lesson[found.end(1) :])
        except InputError as error:
            assert "lesson.md, line" in str(error)


def test_a_blank_without_its_space_is_found_after_a_very_long_word(tmp_path):
    with pytest.raises(InputError, match=r"Write 'epoch\}\}' with a space"):
        check_prose("9" * 50_000 + " {{ epoch}}", tmp_path)


def test_html_is_text_and_only_web_links_are_links(tmp_path):
    page = to_html("<script>x</script> [a](https://example.org) [b](setup.bat) [c](javascript:x)", tmp_path)
    assert "&lt;script&gt;" in page
    assert re.findall('href="(.*?)"', page) == ["https://example.org"]


def test_a_value_never_becomes_markup_or_breaks_a_formula(tmp_path):
    assert to_html(filled("{{ x }}", lambda _: "*<b>$a$*"), tmp_path) == "<p>*&lt;b&gt;$a$*</p>\n"
    assert to_html(filled("$y = {{ x }}$", lambda _: "^^{"), tmp_path)


def test_data_and_pictures_lie_beside_the_file(tmp_path, monkeypatch):
    folder = tmp_path / "week 3"
    write_faces(folder / "photos")
    write_files(folder / "more", [f"fay_{pose}_sad_open_4.pgm" for pose in POSES])
    Image.new("L", (4, 4)).save(folder / "my plot.png")
    monkeypatch.chdir(tmp_path)
    block = """\
setup: {source: photos, target: pose, validation: none}
do: {set: {validation: more}}
claims: [not synthetic, train_examples == 40, validation_examples == 4]"""
    walkthrough = read(folder.relative_to(tmp_path), one_step(block, "![A plot](<my plot.png>)"))
    monkeypatch.chdir(folder / "photos")
    assert check(walkthrough) == []
    assert 'src="data:image/png' in to_html(walkthrough.steps[0].text, walkthrough.path.parent)


def test_a_folder_called_faces_is_not_taken_for_the_usual_faces(tmp_path):
    write_faces(tmp_path / "faces")
    assert "./faces" in complaint(tmp_path, one_step("setup: {source: faces}"))[1]
    assert check(read(tmp_path, one_step("setup: {source: ./faces}\nclaims: not synthetic"))) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("There are {{inputs}} inputs.", "a space inside"),
        (r"So $\frak{1{2}$.", "braces"),
        ("```\ntask:\n  goal: Train.\n```", "needs its label"),
    ],
)
def test_an_easy_slip_is_not_shown_to_students_as_text(tmp_path, text, message):
    with pytest.raises(InputError, match=f"line 5: .*{message}"):
        read(tmp_path, one_step("setup: xor", text))


def test_a_display_formula_needs_no_paragraph_of_its_own(tmp_path):
    page = to_html("Along\n$$w = 0$$\nit turns.", tmp_path, lambda latex, inline: f"[{latex} {inline}]")
    assert '<p align="center">[w = 0 False]</p>' in page
    assert "$" not in page
