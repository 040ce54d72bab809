"""The glossary, and the links to it."""

import tomllib
from collections import Counter

import pytest

from mlpsim.walkthroughs.checking import check
from mlpsim.walkthroughs.glossary import comparable, find_term, glossary, glossary_files
from mlpsim.walkthroughs.prose import filled, to_html
from tests.walkthroughs.support import one_step, read, version_2


def test_no_term_is_defined_twice():
    terms = [term for path in glossary_files() for term in tomllib.loads(path.read_text(encoding="utf-8"))]
    assert [term for term, count in Counter(map(comparable, terms)).items() if count > 1] == []
    assert len(glossary()) == len(terms) > 60


@pytest.mark.parametrize(
    ("words", "term"),
    [
        ("hidden units", "Hidden unit"),
        ("BIAS", "Bias"),
        ("biases", "Bias"),
        ("saliencies", "Saliency"),
        ("learning rate", "Learning rate (η)"),
        ("cross validation", "Cross-validation"),
        ("teapot", None),
    ],
)
def test_a_term_is_found_as_it_stands_in_a_sentence(words, term):
    assert find_term(words) == term


def test_a_page_shows_the_words_with_the_definition_as_their_tooltip(tmp_path):
    page = to_html("It [[overfitting|overfits]] after two\n[[epochs]].", tmp_path)
    assert page.count("<abbr title=") == 2
    assert ">overfits</abbr>" in page
    assert "training examples" in page


@pytest.mark.parametrize(
    "text", ["[[1, 0], [0, 1]]", "[[teapot]]", "`[[epoch]]`", filled("{{ x }}", lambda _: "[[epoch]]")]
)
def test_other_brackets_stay_as_they_are(tmp_path, text):
    assert "[[" in to_html(text, tmp_path)


def test_the_checker_rejects_an_unknown_term_wherever_it_stands(tmp_path):
    text = one_step("setup: xor\nask: {question: 'What is an [[epoc]]?'}", "A [[unit]].")
    (fault,) = check(read(tmp_path, version_2(text)))
    assert "[[epoc]] leads nowhere" in fault
    assert "Did you mean 'Epoch'?" in fault
    assert check(read(tmp_path, text)) == []
