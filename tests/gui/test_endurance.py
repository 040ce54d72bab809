"""Long runs and sudden ends. Each has its own process, since the failure looked for is an abort."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

# The real launcher, with `act` called whenever its event loop is idle.
SCRIPT = """
import sys
from PySide6.QtCore import QTimer
from mlpsim.gui.app import launch
from tests.gui.user import User

{actions}

def opened(paths, run, open_window=launch.open_window):
    window = open_window(paths, run)
    steps, timer = act(User(window)), QTimer(window, interval=0)

    def go_on():
        timer.stop()  # the user's waits run the event loop too
        try:
            next(steps)
            timer.start()
        except StopIteration:
            print("done")
        except BaseException:
            window.close_without_asking()
            raise

    timer.timeout.connect(go_on)
    timer.start()
    return window

launch.open_window = opened
sys.exit(launch.launch([]))
"""

LIVE_FRAMES = """
def act(user):
    frames, session = set(), user.session
    session.changed.connect(lambda: frames.add((user.run.experiment.source, session.frame.run.presented)))
    # Most are at a low speed, which leaves the processor to the drawing.
    for source, speed, total in (("moons", 100, 50), ("encoder", 100, 100), ("drawn-faces", 14, 2000)):
        user.choose("source", source)
        user.type("epochs", 10_000_000)
        user.slide("speed", speed)
        user.click("train")
        while len(frames) < total:
            assert user.session.trainer.running
            user.session.poll()
            yield  # to the event loop, which paints
    user.window.close_without_asking()
"""

CLOSING = """
def act(user):
    user.type("epochs", 10_000_000)
    user.slide("speed", 100)
    user.click("train")
    while not user.run.begun:
        yield
    {closing}
"""
WAYS_TO_CLOSE = {
    "asked": 'with user.answering("Discard"): user.window.close()',
    "interrupted": "import signal; signal.raise_signal(signal.SIGINT)",
}


def run(actions):
    command = [sys.executable, "-X", "faulthandler", "-c", SCRIPT.format(actions=actions)]
    result = subprocess.run(
        command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=170
    )
    assert (result.returncode, result.stdout.strip()) == (0, "done"), result.stderr
    assert "Traceback" not in result.stderr, result.stderr


def test_two_thousand_live_frames(compiled):
    run(LIVE_FRAMES)


@pytest.mark.parametrize("way", WAYS_TO_CLOSE)
def test_closing_mid_run_exits_with_0(compiled, way):
    run(CLOSING.format(closing=WAYS_TO_CLOSE[way]))
