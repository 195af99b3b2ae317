import os
import re
import signal
import sqlite3
import stat
import subprocess
import sys

import click
import pytest

from memtui.cli import memtui
from memtui.cli.demo import demo_home
from memtui.cli.listing import COMMANDS
from tests.support.world import MEMTUI


@pytest.mark.parametrize("name", memtui.list_commands(click.Context(memtui)))
def test_every_command_has_help(world, name):
    assert f"{name} [" in world.run(name, "--help")


def test_the_help_leads_with_the_everyday_commands_and_names_all(world):
    brief, full = world.run("--help"), world.run("--help-all")
    described = [name for name, listed in COMMANDS.items() if listed.does in brief]
    assert 8 <= len(described) <= 12
    assert brief.index("approve") < brief.index("More commands") < brief.index("Options")
    assert set(COMMANDS) <= set(re.findall(r"[\w-]+", brief))
    assert [name for name, listed in COMMANDS.items() if listed.does not in full] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["approve", "7"], "no memory 7"),
        (["show", "9" * 30], "no memory"),
        (["add", "  "], "empty"),
        (["add", "x" * 3000], "3,000 characters"),
        (["undo"], "nothing to undo"),
        (["skills", "show", "9" * 30], "no Skill"),
        (["skills", "learn", "abc"], "No session"),
        (["scenarios", "Deploys"], "no scenario"),
        (["export", "--keep-current"], "Only a file"),
        (["export", "--output", "."], "Is a directory"),
        ([], "needs a terminal"),
    ],
)
def test_a_mistake_gets_one_sentence_that_names_its_cause(world, arguments, cause):
    message = world.error(*arguments)
    assert cause in message
    assert message.count("\n") == 1


def test_the_store_is_private(world):
    world.run("status")
    assert stat.S_IMODE((world.data / "memtui.db").stat().st_mode) == 0o600


def test_a_damaged_store_is_named_and_left_as_it_is(world):
    world.run("status")
    (world.data / "memtui.db").write_bytes(b"damaged" * 999)
    assert "is damaged" in world.error("list")
    assert (world.data / "memtui.db").read_bytes() == b"damaged" * 999


def test_a_store_from_a_newer_release_is_refused(world):
    world.run("status")
    db = sqlite3.connect(world.data / "memtui.db")
    with db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('memtui', 'm999_future')")
    db.close()
    assert "newer memtui" in world.error("list")


def test_several_first_runs_at_once_all_succeed(world):
    runs = [subprocess.Popen([*MEMTUI, "add", f"Rule number {n}."], stdout=subprocess.DEVNULL) for n in range(4)]
    assert [run.wait() for run in runs] == [0] * 4
    assert len(world.memories("approved")) == 4


def test_escape_codes_in_a_memory_are_shown_not_sent(world):
    world.run("add", "Never \x1b]0;title\x07 print this.")
    assert "␛]0;title" in world.run("list")
    assert "\x1b" not in world.run("export")


def test_the_app_does_not_import_llama_cpp():
    code = "import sys, memtui.tui.app; sys.exit('llama_cpp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_demo_shows_every_layer_and_touches_no_real_log_or_store(world, shop, models, monkeypatch):
    world.claude(shop).user("a real prompt")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(world.home / ".claude"))
    with demo_home() as project:
        world.run("sync", cwd=project)
        texts = [memory["text"] for memory in world.json("list", cwd=project)]
        assert "a real prompt" not in world.run("sessions", "--all-projects")
        assert [skill["name"] for skill in world.json("skills", "list", cwd=project)] == ["cut-release"]
        assert "ECONNREFUSED" in world.run("dossiers", cwd=project)
    assert all(any(word in text for text in texts) for word in ("pnpm", "webhooks", "in full", "cents"))
    assert not project.exists()
    assert not world.data.exists()
    assert os.environ["HOME"] == str(world.home)


@pytest.mark.parametrize("command", [["search", "-"], ["watch"], ["mcp"], ["serve", "--port", "0"]])
def test_ctrl_c_ends_a_command_without_a_traceback(world, command):
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)

    def as_in_a_terminal():  # a test run that was started in the background ignores the signal, and its children too
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen([*MEMTUI, *command], text=True, preexec_fn=as_in_a_terminal, **streams) as process:
        try:
            if command[0] in ("search", "mcp"):  # these say nothing until they are asked
                process.stdin.write('{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
                process.stdin.flush()
            (process.stdout if command[0] == "mcp" else process.stderr).readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(30) in (0, 130)
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()
