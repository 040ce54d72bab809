"""Downloading the faces. Every address here is a port on loopback that the test holds."""

import hashlib
import shutil
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from PySide6.QtWidgets import QComboBox

from mlpsim.data.download import CMU_FACES, DOWNLOADS
from tests.data.support import write_faces
from tests.gui.user import PATIENCE_SECONDS, User

COMMAND = "Download the CMU faces"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests += 1
        self.send_response(200)
        self.send_header("Content-Length", str(len(server.content)))
        self.end_headers()
        self.wfile.write(server.content[:-100])
        server.may_finish.wait(PATIENCE_SECONDS)
        self.wfile.write(server.content[-100:])

    def log_message(self, *_):
        pass


@pytest.fixture
def archive(tmp_path):
    return Path(shutil.make_archive(tmp_path / "faces_4", "gztar", write_faces(tmp_path / "published")))


@pytest.fixture
def published_at(archive, monkeypatch):
    def publish(port):
        url, digest = f"http://127.0.0.1:{port}/faces_4.tar.gz", hashlib.sha256(archive.read_bytes())
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setitem(
            DOWNLOADS, CMU_FACES, replace(DOWNLOADS[CMU_FACES], url=url, sha256=digest.hexdigest())
        )

    return publish


@pytest.fixture
def server(user, archive, published_at):
    """It asks for `user` so as to end first: the window's fixture looks for threads left over."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.requests, server.may_finish = archive.read_bytes(), 0, threading.Event()
        server.may_finish.set()
        published_at(server.server_port)
        thread = threading.Thread(target=server.serve_forever, args=(0.005,))
        thread.start()
        yield server
        server.may_finish.set()
        server.shutdown()
        thread.join()


@pytest.fixture
def offline(published_at):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        published_at(deaf.getsockname()[1])
        yield


@pytest.mark.slow
def test_they_are_fetched_once_and_presets_then_use_them(user, server, launch):
    user.choose("source", COMMAND)
    assert user.status.startswith("CMU faces: 40 examples")
    assert user.find("source", QComboBox).currentText() == "CMU faces"
    user.choose("preset", "xor")
    user.choose("preset", "face-identity")
    assert user.run.experiment.source == CMU_FACES
    user.menu(COMMAND)
    assert User(launch()).run.experiment.source == CMU_FACES
    assert server.requests == 1


def test_it_shows_progress_and_can_be_cancelled(user, server):
    run, notice, status = user.run, user.notice, user.window.status
    server.may_finish.clear()
    user.action(COMMAND).trigger()
    user.wait_until(lambda: status.progress.isVisible() and 0 < status.progress.value() < 100)
    assert user.status == "Downloading the CMU faces…"
    user.click(status.cancel)
    assert (user.run, user.notice, status.progress.isVisible()) == (run, notice, False)


def test_a_damaged_download_is_not_kept(user, server):
    server.content = b"Please log in. " * 20
    user.menu(COMMAND)
    assert "arrived damaged" in user.notice
    assert not DOWNLOADS[CMU_FACES].path.exists()


def test_offline_it_gives_the_address_and_a_drop_fills_the_cache(user, offline, archive, launch):
    user.choose("source", COMMAND)
    assert f"Get {DOWNLOADS[CMU_FACES].url} another way" in user.notice
    assert user.find("source", QComboBox).currentText() == "Synthetic faces"
    user.drop(archive)
    assert (DOWNLOADS[CMU_FACES].cached, user.notice) == (True, "")
    user.choose("preset", "xor")
    user.choose("preset", "face-pose")
    assert not user.run.problem.dataset.synthetic
    assert User(launch()).run.experiment.source == CMU_FACES


def test_the_welcome_fetches_the_real_faces_in_one_click(user, server):
    user.click(user.window.notice.other)
    user.settle()
    assert (user.run.experiment.source, user.run.experiment.target) == (CMU_FACES, "pose")
    assert "tour" in user.notice
    assert not user.window.notice.other.isVisible()


def test_offline_the_welcome_gives_the_address(user, offline):
    user.click(user.window.notice.other)
    assert f"Get {DOWNLOADS[CMU_FACES].url} another way" in user.notice
    assert user.run.problem.dataset.synthetic
