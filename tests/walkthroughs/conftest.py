import pytest

from mlpsim.learning.threads import one_thread


@pytest.fixture(autouse=True, scope="module")
def as_in_the_product():
    with one_thread():
        yield
