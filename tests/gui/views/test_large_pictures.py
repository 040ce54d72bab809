"""With very many inputs, the views list and draw no more than the screen can show."""

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def user(user):
    user.start(source="drawn-faces", size="64x60", epochs=1, hidden=2)
    return user


def test_the_list_of_sources_holds_the_selected_one_its_neighbors_and_the_bias(user):
    user.workspace.show({"tab": "inside", "inside": "steps", "link": 3001})
    user.settle()
    listed = user.choices("show-link")
    assert len(listed) < 64 * 60 / 2
    assert {"0", "2999", "3000", "3001", str(64 * 60)} <= set(listed)
    assert user.find("show-link").currentData() == "3000"
