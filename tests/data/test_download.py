"""Every download here comes from a server on loopback that the test starts."""

import hashlib
import shutil
import socket
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from click.testing import CliRunner

from mlpsim.cli import main
from mlpsim.data.download import CMU_FACES, DOWNLOADS, SPLICE
from mlpsim.errors import Cancelled, InputError
from mlpsim.experiment.setup import new_run
from tests.data.support import load, write_faces


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(self.server.length))
        self.end_headers()
        self.wfile.write(self.server.content)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    return Path(shutil.make_archive(folder / "faces_4", "gztar", write_faces(folder / "faces")))


@pytest.fixture
def server(archive):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.status, server.requests = archive.read_bytes(), 200, 0
        server.length = len(server.content)
        thread = threading.Thread(target=server.serve_forever, args=(0.005,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def download(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    local = replace(
        DOWNLOADS[CMU_FACES],
        url=f"http://127.0.0.1:{server.server_port}/faces_4.tar.gz",
        sha256=hashlib.sha256(server.content).hexdigest(),
    )
    monkeypatch.setitem(DOWNLOADS, CMU_FACES, local)
    return local


def test_it_is_fetched_once_with_progress(download, server):
    seen = []
    assert download.fetch(seen.append).read_bytes() == server.content
    assert seen == sorted(seen)
    assert 0 < seen[0] < seen[-1] == 1
    assert download.fetch() == download.path
    assert (download.cached, server.requests) == (True, 1)


def test_a_damaged_cache_is_fetched_again(download, server):
    download.fetch().write_bytes(b"rot")
    assert not download.cached
    assert download.fetch().read_bytes() == server.content


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"content": b"Log in", "length": 6}, "arrived damaged"),
        ({"content": b"half"}, "could not be downloaded"),
        ({"status": 404, "content": b"", "length": 0}, "could not be downloaded"),
    ],
)
def test_a_failure_gives_the_address_and_caches_nothing(download, server, fault, cause):
    vars(server).update(fault)
    with pytest.raises(InputError, match=f"{cause}. Get {download.url}.*--from FILE"):
        download.fetch()
    assert not list(download.path.parent.iterdir())


def test_offline_it_gives_the_address(download):
    with socket.socket() as deaf:  # holds a port without listening on it
        deaf.bind(("127.0.0.1", 0))
        offline = replace(download, url=f"http://127.0.0.1:{deaf.getsockname()[1]}/faces_4.tar.gz")
        with pytest.raises(InputError, match=f"could not be downloaded. Get {offline.url}"):
            offline.fetch()


def test_cancelling_leaves_nothing_behind(download):
    def cancel(fraction):
        raise Cancelled

    with pytest.raises(Cancelled):
        download.fetch(cancel)
    assert not list(download.path.parent.iterdir())


def test_a_cache_that_cannot_be_made_names_the_variable(download, archive, monkeypatch):
    monkeypatch.setenv("MLPSIM_CACHE", str(archive / "inside a file"))
    with pytest.raises(InputError, match="Set MLPSIM_CACHE"):
        download.fetch()


def test_once_cached_it_serves_its_name_the_presets_and_lists(download, tmp_path):
    with pytest.raises(InputError, match="Run: mlpsim download cmu-faces"):
        load(CMU_FACES)
    assert new_run({"examples": 16}, "face-pose").problem.dataset.synthetic
    download.fetch()
    dataset = new_run({}, "face-pose").problem.dataset
    assert (dataset.title, len(dataset), dataset.synthetic) == ("CMU faces", 40, False)
    (tmp_path / "one.list").write_text("/afs/cy_up_happy_open_4.pgm", encoding="utf-8")
    assert load(tmp_path / "one.list").names == ["cy_up_happy_open_4.pgm"]


def test_the_command_prints_the_cached_file(download):
    result = CliRunner().invoke(main, ["download", "cmu-faces"])
    assert (result.exit_code, result.stdout, download.cached) == (0, f"{download.path}\n", True)


def test_the_command_exits_with_2_when_it_fails(download, server):
    server.status, server.content, server.length = 503, b"", 0
    result = CliRunner().invoke(main, ["download", "cmu-faces"])
    assert (result.exit_code, result.stdout) == (2, "")
    assert download.url in result.stderr


@pytest.mark.parametrize("name", ["renamed (1).gz", "cmu+face+images.zip"])
def test_from_takes_a_copy_or_ucis_zip(download, server, archive, tmp_path, name):
    if name.endswith(".zip"):
        with zipfile.ZipFile(tmp_path / name, "w") as zipped:
            zipped.writestr("faces.tar.gz", b"larger")
            zipped.write(archive, archive.name)
    else:
        shutil.copy(archive, tmp_path / name)
    result = CliRunner().invoke(main, ["download", "cmu-faces", "--from", str(tmp_path / name)])
    assert (result.exit_code, download.cached, server.requests) == (0, True, 0)


def test_from_refuses_another_file(download, tmp_path):
    (other := tmp_path / "faces_4.tar.gz").write_bytes(b"other")
    result = CliRunner().invoke(main, ["download", "cmu-faces", "--from", str(other)])
    assert (result.exit_code, download.path.exists()) == (2, False)
    assert "checksum differs" in result.stderr


def test_the_checksum_is_that_of_the_published_file(real_data):
    assert DOWNLOADS[CMU_FACES].take_from(real_data / "cmu-faces" / "faces_4.tar.gz")
    assert len(load(CMU_FACES)) == 624


def test_splice_is_fetched_and_loads_with_its_class_and_without_its_names(server, monkeypatch):
    letters = ["".join("ACGT"[(row * place + row // 4) % 4] for place in range(60)) for row in range(30)]
    rows = (f"{['EI', 'IE', 'N'][row % 3]}, KIND-{row % 3}, {each}\n" for row, each in enumerate(letters))
    server.content = "".join(rows).encode()
    server.length = len(server.content)
    url, digest = f"http://127.0.0.1:{server.server_port}/splice.data", hashlib.sha256(server.content)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setitem(DOWNLOADS, SPLICE, replace(DOWNLOADS[SPLICE], url=url, sha256=digest.hexdigest()))
    with pytest.raises(InputError, match="Run: mlpsim download splice"):
        new_run({"source": SPLICE})
    assert CliRunner().invoke(main, ["download", "splice"]).exit_code == 0
    problem = new_run({"source": "Splice"}).problem
    assert (problem.coding.classes, problem.dataset.title) == (("EI", "IE", "N"), "DNA splice junctions")
    assert not any("KIND" in name for name in problem.dataset.input_names)


def test_the_published_splice_file_is_taken(real_data):
    file = real_data / "tables" / "splice.data"
    assert CliRunner().invoke(main, ["download", "splice", "--from", str(file)]).exit_code == 0
    problem = new_run({"source": SPLICE}).problem
    assert (problem.dataset.inputs.shape, problem.coding.classes) == ((3190, 240), ("EI", "IE", "N"))
