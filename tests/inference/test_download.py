import hashlib
import http.server
import os
import random
import select
import shutil
import socket
import socketserver
import subprocess
import threading
from contextlib import contextmanager

import pytest

from memtui.inference import catalog, integrity
from tests.support.world import MEMTUI

MODEL = b"GGUF" + random.Random(1).randbytes(3_000_000)


@contextmanager
def serving(server):
    server.daemon_threads = True
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_address[1]
        server.shutdown()


class Hub:
    """A local stand-in for the hub, which gives the same file under every name."""

    def __init__(self):
        self.contents, self.etag = MODEL, hashlib.sha256(MODEL).hexdigest()
        self.allowances = []  # for each of the next requests, the bytes sent before the connection drops
        self.knows_ranges, self.starts = True, []

    def answer(self, request):
        start = int(request.headers.get("Range", "bytes=0-")[6:-1]) if self.knows_ranges else 0
        request.send_response(206 if start else 200)
        request.send_header("X-Repo-Commit", catalog.EMBEDDER.revision)
        request.send_header("ETag", f'"{self.etag}"')
        request.send_header("Content-Length", str(len(self.contents) - start))
        request.end_headers()
        if request.command == "GET":
            self.starts.append(start)
            request.wfile.write(self.contents[start:][: self.allowances.pop(0) if self.allowances else None])


@pytest.fixture
def hub(monkeypatch):
    stand_in = Hub()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            stand_in.answer(self)

        do_HEAD = do_GET  # noqa: N815

        def log_message(self, *_):
            pass

    with serving(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as port:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{port}")
        stand_in.port = port
        yield stand_in


def pull_writer():
    """In a process of its own, since the hub's client reads its settings once. Prints the progress."""
    script = (
        "import sys; from memtui.errors import MemtuiError; from memtui.inference import catalog, fetch\n"
        "try: fetch.pull(catalog.WRITER, lambda doing, done, total: total and print(done))\n"
        "except MemtuiError as error: sys.exit(str(error))"
    )
    return subprocess.run([MEMTUI[0], "-c", script], capture_output=True, text=True)


def left_over():
    return [path.name for path in catalog.WRITER.path.parent.rglob("*") if path.stat().st_size > 100_000]


def test_an_interrupted_download_carries_on_where_it_stopped_and_leaves_nothing_over(hub):
    hub.allowances = [1_200_000, 0]
    assert "run it again to carry on" in pull_writer().stderr
    assert not catalog.WRITER.path.exists()
    hub.allowances = [1_000_000]
    progress = list(map(int, pull_writer().stdout.split()))
    assert hub.starts == [0, 1_200_000, 1_200_000, 2_200_000]
    assert (progress, progress[-1]) == (sorted(progress), len(MODEL))
    assert catalog.WRITER.path.read_bytes() == MODEL
    assert left_over() == [catalog.WRITER.gguf]


def test_several_models_share_one_count_of_bytes_which_only_grows(hub):
    hub.allowances, hub.knows_ranges = [2_500_000], False  # so the first file starts again
    script = (
        "from dataclasses import replace; from memtui.inference import catalog, fetch\n"
        "models = [replace(catalog.WRITER, gguf=name, files={name: ''}, size='3 MB') for name in 'ab']\n"
        "fetch.pull_all(models, lambda doing, done, total: print(done / total))"
    )
    shares = list(map(float, subprocess.check_output([MEMTUI[0], "-c", script]).split()))
    assert (shares, 0.5 in shares, shares[-1]) == (sorted(shares), True, 1)


def test_a_mirror_that_knows_no_ranges_still_gives_the_whole_file(hub):
    hub.allowances, hub.knows_ranges = [1_200_000], False
    assert pull_writer().returncode == 0
    assert catalog.WRITER.path.read_bytes() == MODEL


def test_a_file_of_the_right_length_and_the_wrong_hash_is_thrown_away(world, hub):
    hub.contents = MODEL[:-1] + b"!"
    assert "is not the expected file" in pull_writer().stderr
    assert not left_over()
    assert not list(world.home.iterdir())


def test_a_file_that_cannot_be_checked_is_not_downloaded(hub):
    hub.etag = "e"
    assert "no SHA-256" in pull_writer().stderr
    assert not hub.starts


def test_a_pinned_hash_outweighs_the_hubs(hub):
    done = subprocess.run([*MEMTUI, "models", "pull"], capture_output=True, text=True)
    assert "is not the expected file" in done.stderr
    assert not catalog.EMBEDDER.path.exists()


def test_a_download_goes_through_a_socks_proxy(hub, monkeypatch):
    connections = []

    class Socks(socketserver.BaseRequestHandler):
        """Whatever it is asked for, it connects to the stand-in."""

        def handle(self):
            client = self.request
            for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):
                client.recv(512)
                client.sendall(answer)
            connections.append(client)
            with socket.create_connection(("127.0.0.1", hub.port)) as upstream:
                while data := (ready := select.select([client, upstream], [], [])[0][0]).recv(65536):
                    (upstream if ready is client else client).sendall(data)

    with serving(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks)) as port:
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{port}")
        assert pull_writer().stderr == ""
    assert connections


def test_offline_mode_is_named_as_the_cause(world, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    said = world.error("models", "pull")
    assert "HF_HUB_OFFLINE is set" in said
    assert "from another machine" in said


@pytest.fixture
def embedder(world, pulled_models, monkeypatch):
    """Copied here by hand, as on a machine without a network."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    target = catalog.EMBEDDER.path
    target.parent.mkdir()
    for path in pulled_models.glob("*.gguf"):
        if path.name == target.name:
            shutil.copy(path, target)
        else:
            (target.parent / path.name).symlink_to(path)
    assert world.json("models", "pull")[0]["path"] == str(target)
    return target


def test_a_damaged_model_is_named_and_its_work_waits_until_it_is_mended(world, shop, embedder):
    whole = embedder.read_bytes()
    embedder.write_bytes(whole[:-2000] + bytes(1000) + whole[-1000:])
    world.claude(shop).user("Always use pnpm in this repo, never npm.")
    assert "is damaged" in world.attempt("sync").stderr
    assert "is damaged" in world.error("models", "check")
    assert "damaged model" in world.attempt("doctor").stdout
    assert not world.memories()
    embedder.write_bytes(whole)
    world.run("sync")
    assert world.memories()


def test_a_thorough_check_finds_damage_that_left_the_files_time_alone(embedder, monkeypatch):
    assert not integrity.is_damaged(embedder)
    facts = embedder.stat()
    with embedder.open("r+b") as file:
        file.seek(-1000, os.SEEK_END)
        file.write(bytes(100))
    monkeypatch.setattr(type(embedder), "stat", lambda *_, **__: facts)  # as a failing disk would leave it
    assert (integrity.is_damaged(embedder), integrity.is_damaged(embedder, thorough=True)) == (False, True)
