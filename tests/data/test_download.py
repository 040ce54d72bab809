"""Every download here comes from a server on loopback that the test starts."""

import hashlib
import os
import shutil
import socket
import ssl
import stat
import subprocess
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from click.testing import CliRunner

from mlpsim.cli import main
from mlpsim.data import transfer
from mlpsim.data.download import CMU_FACES, DOWNLOADS, SPLICE
from mlpsim.errors import Cancelled, InputError
from mlpsim.experiment.setup.new_run import new_run
from tests.data.support import load, write_faces


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        if self.server.passing_faults:
            status, content = self.server.passing_faults.pop(0)
        else:
            status, content = self.server.status, self.server.content
        if status is None:
            return  # hangs up without an answer
        self.send_response(status)
        self.send_header("Content-Length", str(self.server.length))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    return Path(shutil.make_archive(folder / "faces_4", "gztar", write_faces(folder / "faces")))


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """Record the pauses between attempts in place of waiting."""
    seconds = []
    monkeypatch.setattr(transfer, "sleep", seconds.append)
    return seconds


@pytest.fixture
def server(archive):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.status, server.requests = archive.read_bytes(), 200, 0
        server.length, server.passing_faults = len(server.content), []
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
    ("fault", "cause", "attempts"),
    [
        ({"content": b"Log in", "length": 6}, "arrived damaged", 1),
        ({"content": b"half"}, "was cut off, on the last of 3 attempts", 3),
        ({"status": None}, "was cut off", 3),
        ({"status": 404, "content": b"", "length": 0}, r"was not found at its address \(HTTP 404\)", 1),
        ({"status": 403, "content": b"", "length": 0}, r"refused the request \(HTTP 403\)", 1),
        ({"status": 429, "content": b"", "length": 0}, r"is busy or out of order \(HTTP 429\)", 3),
        ({"status": 503, "content": b"", "length": 0}, r"is busy or out of order \(HTTP 503\)", 3),
    ],
)
def test_a_failure_names_its_cause_and_caches_nothing(download, server, fault, cause, attempts):
    vars(server).update(fault)
    with pytest.raises(InputError, match=f"{cause}.* Get {download.url}.*--from FILE"):
        download.fetch()
    assert (server.requests, list(download.path.parent.iterdir())) == (attempts, [])


def test_passing_faults_are_retried_after_a_pause(download, server, waits):
    server.passing_faults += [(503, b""), (200, server.content[:20000])]
    seen = []
    assert download.fetch(seen.append).read_bytes() == server.content
    assert (server.requests, sum(waits)) == (3, pytest.approx(4))
    assert seen == sorted(seen)


def test_the_pause_can_be_cancelled(download, server):
    def cancel(fraction):
        raise Cancelled

    server.passing_faults.append((503, b""))
    with pytest.raises(Cancelled):
        download.fetch(cancel)
    assert server.requests == 1


def test_a_server_that_never_answers_is_named(download, monkeypatch):
    monkeypatch.setattr(transfer, "_TIMEOUT", 0.02)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        waiting = replace(download, url=f"http://127.0.0.1:{silent.getsockname()[1]}/faces_4.tar.gz")
        with pytest.raises(InputError, match="did not answer in time, on the last of 3 attempts"):
            waiting.fetch()


def test_an_answer_far_too_large_is_given_up(download, monkeypatch):
    monkeypatch.setattr("mlpsim.data.download._MOST_BYTES", 100)
    with pytest.raises(InputError, match="sent far more"):
        download.fetch()


@pytest.mark.skipif(not shutil.which("openssl"), reason="The openssl program makes the certificate.")
@pytest.mark.slow
def test_a_certificate_that_is_not_trusted_is_named(download, tmp_path, waits):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    settings = tmp_path / "openssl.cnf"  # the system's own file may be missing
    settings.write_text("[req]\ndistinguished_name = name\n[name]\n", encoding="ascii")
    command += ["-config", settings]
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with HTTPServer(("127.0.0.1", 0), Handler) as secure:
        secure.socket, secure.timeout = context.wrap_socket(secure.socket, server_side=True), 10
        thread = threading.Thread(target=secure.handle_request)
        thread.start()
        untrusted = replace(download, url=f"https://127.0.0.1:{secure.server_port}/faces_4.tar.gz")
        with pytest.raises(InputError, match=r"certificate is not trusted \(self.signed certificate\)"):
            untrusted.fetch()
        thread.join()
    assert waits == []


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions.")
def test_others_can_read_the_cached_file(download, archive):
    usual = os.umask(0o077)
    try:
        assert download.take_from(archive)
        assert stat.S_IMODE(download.path.stat().st_mode) == 0o644
        download.path.unlink()
        assert stat.S_IMODE(download.fetch().stat().st_mode) == 0o644
    finally:
        os.umask(usual)


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions.")
def test_others_can_enter_the_folders_that_a_download_creates(download, tmp_path, monkeypatch):
    private = tmp_path / "private"
    private.mkdir(mode=0o700)
    monkeypatch.setenv("MLPSIM_CACHE", str(private / "lab" / "cache"))
    usual = os.umask(0o077)
    try:
        folders = download.fetch().parents[:3]
    finally:
        os.umask(usual)
    assert [folder.stat().st_mode & 0o777 for folder in folders] == [0o755, 0o755, 0o700]


def test_offline_it_gives_the_address(download):
    with socket.socket() as deaf:  # holds a port without listening on it
        deaf.bind(("127.0.0.1", 0))
        offline = replace(download, url=f"http://127.0.0.1:{deaf.getsockname()[1]}/faces_4.tar.gz")
        with pytest.raises(InputError, match=f"cannot be reached.* Get {offline.url}"):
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


@pytest.fixture
def beside_program(tmp_path, monkeypatch):
    """The folder of an unpacked application."""
    monkeypatch.setattr("sys.frozen", True, raising=False)
    monkeypatch.setattr("sys.executable", str(tmp_path / "mlpsim.exe"))
    return tmp_path


def test_a_copy_beside_the_program_serves_without_network_or_cache(
    download, server, archive, beside_program, monkeypatch
):
    shutil.copy(archive, beside_program)
    monkeypatch.setenv("MLPSIM_CACHE", str(archive / "cannot be made"))
    assert download.fetch() == beside_program / archive.name
    assert new_run({}, "face-pose").experiment.source == CMU_FACES
    assert server.requests == 0


def test_ucis_zip_beside_the_program_serves_too_among_other_zips(download, server, archive, beside_program):
    (beside_program / "a damaged lab.zip").write_bytes(b"PK")
    with zipfile.ZipFile(beside_program / "cmu+face+images.zip", "w") as zipped:
        zipped.write(archive, archive.name)
    assert download.fetch().read_bytes() == archive.read_bytes()
    assert server.requests == 0


def test_a_damaged_copy_beside_the_program_is_left_alone(download, server, archive, beside_program):
    (beside_program / archive.name).write_bytes(b"half of it")
    assert download.fetch().read_bytes() == archive.read_bytes()
    assert (beside_program / archive.name).read_bytes() == b"half of it"


def test_a_damaged_copy_beside_the_program_is_named_when_the_download_fails_too(
    download, archive, beside_program, monkeypatch
):
    (beside_program / archive.name).write_bytes(b"half of it")
    monkeypatch.setattr("mlpsim.data.download.content_at", lambda *_: b"a login page")
    with pytest.raises(InputError) as refusal:
        download.fetch()
    assert f"{beside_program / archive.name} is damaged or incomplete." in str(refusal.value)


def test_on_macos_the_program_is_the_whole_application(download, archive, beside_program, monkeypatch):
    monkeypatch.setattr("sys.executable", str(beside_program / "mlpsim.app/Contents/MacOS/mlpsim"))
    shutil.copy(archive, beside_program)
    assert download.cached
