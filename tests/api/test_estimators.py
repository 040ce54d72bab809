import pickle
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import mlpsim
from mlpsim import MLPClassifier, MLPRegressor
from mlpsim.learning.method_choice import LearningSettings
from mlpsim.learning.methods import METHODS

X, y = load_iris(return_X_y=True)
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def failed_checks(estimator):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert len(results) > 40
    return {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"}


@pytest.mark.parametrize("estimator", [MLPClassifier(epochs=20), MLPRegressor(epochs=20)], ids=repr)
def test_scikit_learns_checks_pass(estimator):
    assert failed_checks(estimator) == {}


@pytest.mark.slow
@pytest.mark.parametrize("kind", [MLPClassifier, MLPRegressor])
def test_scikit_learns_checks_pass_for_cascade_correlation(kind):
    assert failed_checks(kind(method="cascade", epochs=300)) == {}


@pytest.mark.parametrize("method", [name for name in METHODS if name != "mcculloch-pitts"])
def test_every_method_that_learns_classifies(method):
    two_kinds = y > 0
    model = MLPClassifier(method=method, epochs=300 if METHODS[method].grows else 30).fit(X, two_kinds)
    assert model.score(X, two_kinds) > 0.9
    shares = model.predict_proba(X)
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    np.testing.assert_array_equal(model.classes_[shares.argmax(axis=1)], model.predict(X))
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(X), shares)


def test_each_learning_setting_is_a_parameter():
    assert set(LearningSettings.controls()) | {"scale", "split"} <= set(MLPRegressor().get_params())
    assert clone(MLPClassifier(hidden=(3, 2), dropout=0.1)).get_params()["hidden"] == (3, 2)
    with pytest.raises(TypeError, match="no parameter 'hiden'"):
        MLPClassifier(hiden=3)
    with pytest.raises(ValueError, match="Learning rate"):
        MLPClassifier(rate=-1).fit(X, y)


def test_a_grid_search_over_a_pipeline_finds_the_setting_that_learns():
    pipeline = make_pipeline(StandardScaler(), MLPClassifier(epochs=20))
    search = GridSearchCV(pipeline, {"mlpclassifier__rate": [1e-6, 0.1]}, cv=3, scoring="neg_log_loss").fit(
        X, y
    )
    assert search.best_params_ == {"mlpclassifier__rate": 0.1}
    assert search.best_estimator_.score(X, y) > 0.9


def test_fit_holds_nothing_out_unless_it_is_asked_to_or_says_so():
    def trained_on(model):
        return model.fit(X, y).result_.score("train")["examples"]

    assert trained_on(MLPClassifier(epochs=1)) == trained_on(MLPClassifier(method="cascade", epochs=1)) == 150
    assert trained_on(MLPClassifier(epochs=1, split="80/20/0")) == 120
    with pytest.warns(UserWarning, match="'patience' has no effect"):
        assert trained_on(MLPClassifier(epochs=1, patience=3)) == 150
    with pytest.warns(UserWarning, match="fits its weights to 50% of X"):
        assert trained_on(MLPClassifier(method="c2fs", epochs=1)) == 75


@pytest.mark.parametrize(
    "labels", [["NA", "", "a"], ["s10", "s2", "S2"], [-5, 30, 4], ["01", "1", "1.0"], ["?", "NA", "x"]]
)
def test_labels_come_back_as_they_were_given(labels):
    given = np.array(labels)[y]
    assert np.mean(MLPClassifier(epochs=20).fit(X, given).predict(X) == given) > 0.9


def test_a_frames_names_and_gaps_reach_the_network():
    frame = pd.DataFrame(X, columns=["y", "Y", "id", "width, cm"])
    frame.iloc[0, 0] = np.nan
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model = MLPRegressor(epochs=30).fit(frame, y)
    assert model.score(frame, y) > 0.9 and model.result_.summary()["inputs"] == 4


def test_a_run_that_diverges_warns():
    with pytest.warns(ConvergenceWarning, match="diverged"):
        MLPRegressor(rate=100, activation="relu").fit(X, y)


@pytest.mark.slow
def test_arrays_need_neither_pandas_nor_scikit_learn():
    code = (
        "import sys; sys.modules.update(pandas=None, sklearn=None); from mlpsim import *; import mlpsim; "
        "print(train(([[0], [1]] * 9, ['a', 'b'] * 9), epochs=1).shape); mlpsim.MLPClassifier"
    )
    finished = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert finished.stdout == "1-20-1 network\n" and "need scikit-learn" in finished.stderr
    assert "MLPClassifier" in dir(mlpsim)
