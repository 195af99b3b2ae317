import subprocess
import sys

# Python's audit hook sees every attempt made from Python. llama.cpp and SQLite are built with no network code.
WATCHED = """
import os, socket, sys

def refuse(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname") or (
        event in ("socket.connect", "socket.sendto", "socket.bind") and arguments[0].family != socket.AF_UNIX
    ):
        os._exit(99)

sys.addaudithook(refuse)
"""
COMMAND = WATCHED + "from memtui.__main__ import main; main()"
APP = (
    WATCHED
    + """
import asyncio, pathlib
from memtui.config import Settings
from memtui.store import Store
from memtui.tui.app import MemtuiApp

async def review():
    async with MemtuiApp(Store(), Settings(), pathlib.Path.cwd(), watch=False).run_test() as pilot:
        await pilot.press("a", "2", "3", "x")

asyncio.run(review())
"""
)


def watched(code, *arguments, cwd=None):
    return subprocess.run([sys.executable, "-c", code, *arguments], cwd=cwd, capture_output=True, text=True)


def test_sync_review_and_export_open_no_network_connection(world, shop, models):
    world.claude(shop).user("From now on always use pnpm in this repo, never npm.")
    assert watched(COMMAND, "sync").returncode == 0
    assert watched(APP, cwd=shop).returncode == 0
    assert watched(COMMAND, "add", "Keep commits small.", cwd=shop).returncode == 0
    exported = watched(COMMAND, "export", "--task", "add a package", cwd=shop)
    assert exported.returncode == 0
    assert "pnpm" in exported.stdout


def test_the_watch_on_connections_does_catch_one():
    assert watched(WATCHED + "socket.getaddrinfo('localhost', 80)").returncode == 99
