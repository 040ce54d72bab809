"""The tables of methods and of update rules are all that a new one must join."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.settings import Experiment
from mlpsim.learning.cascade import phases
from mlpsim.learning.methods import METHODS
from mlpsim.network.update_rules import RULES
from tests.learning.support import on_both_engines, start, train


@pytest.mark.parametrize(("key", "table"), [("method", METHODS), ("rule", RULES)])
def test_a_setting_takes_the_names_and_titles_of_its_table(key, table):
    choices = Experiment.controls()[key].choices
    assert choices == {name: each.title for name, each in table.items()}
    assert len(set(choices.values()) - {""}) == len(table)
    assert [getattr(Experiment().updated({key: name.upper()}), key) for name in table] == list(table)
    with pytest.raises(InputError, match="cannot be 'no-such-name'"):
        Experiment().updated({key: "no-such-name"})


@on_both_engines
def test_an_unknown_rule_is_an_error_and_not_another_rule(engine):
    run = start()
    unchecked = replace(run, experiment=run.experiment.model_copy(update={"rule": "no-such-rule"}))
    with pytest.raises(InputError, match="no-such-rule"):
        train(unchecked, engine)


def test_the_rules_offered_for_cascades_are_those_that_their_engines_know():
    assert {name for name, rule in RULES.items() if rule.trains_cascades} == set(phases.RULES)


@pytest.mark.slow
def test_an_unchanged_subclass_of_backprop_loses_nothing_and_a_new_rule_trains():
    checks = Path(__file__).with_name("extension_checks.py")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "tests.learning.extensions", checks]
    done = subprocess.run(command, cwd=checks.parents[2], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
