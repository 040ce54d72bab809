import pytest

from tests.gui.guide.student import Student
from tests.walkthroughs.support import write


@pytest.fixture
def lesson(tmp_path):
    return write(tmp_path)


@pytest.fixture
def user(window):
    user = Student(window)
    user.wait()
    return user


@pytest.fixture
def student(user, lesson):
    """At the first step of the lesson."""
    user.drop(lesson)
    return user
