import os

import pytest

from memtui.sources import agent_homes, wsl
from memtui.sources.registry import SOURCES
from tests.support.reading import NOON, Reading, add_lines, write_json

PI_LOG = [{"type": "session", "cwd": "/srv/shop"}, {"type": "message", "message": {"role": "user", "content": "hello"}}]
CURSOR_LOG = [{"role": "user", "message": {"content": "hello"}}]


def all_places():
    return [place for source in SOURCES for reader in source.readers for place in reader.places()]


@pytest.mark.parametrize(
    ("variable", "value", "path", "records"),
    [
        ("CURSOR_DATA_DIR", "~/moved", "moved/projects/shop/agent-transcripts/a.jsonl", CURSOR_LOG),
        ("CURSOR_CONFIG_DIR", "~/moved", ".cursor/projects/shop/agent-transcripts/a.jsonl", CURSOR_LOG),
        ("OPENCLAW_HOME", "~/moved", "moved/.openclaw/agents/main/sessions/a.jsonl", PI_LOG),
        ("OPENCLAW_CONFIG_PATH", "~/moved/openclaw.json", "moved/agents/main/sessions/a.jsonl", PI_LOG),
        ("PI_CODING_AGENT_SESSION_DIR", "~/moved", "moved/a.jsonl", PI_LOG),
    ],
)
def test_logs_are_found_where_a_variable_puts_them(world, monkeypatch, variable, value, path, records):
    monkeypatch.setenv(variable, value)
    add_lines(world.home / path, *records)
    assert Reading(world).typed == ["hello"]


def test_the_login_service_gets_every_variable_that_a_reader_looks_at(monkeypatch):
    asked = set()

    class Recording(dict):
        def get(self, name, default=None):
            asked.add(name)
            return super().get(name, default)

    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", Recording(os.environ))
        all_places()
    assert "OPENCODE_DB" in asked
    for name in asked:
        monkeypatch.setenv(name, "/mnt/c/Users/ann/AppData/moved")
    monkeypatch.setenv("PATH", "/mnt/c/Users/ann/AppData/Local/bin")
    assert asked <= agent_homes.environment().keys()


def test_under_wsl_an_editors_chats_are_read_from_the_users_own_windows_folder(world, shop, monkeypatch):
    users = world.root / "mnt/c/Users"
    for name in ("ann", "bob"):
        storage = users / name / "AppData/Roaming/Code/User/workspaceStorage/9f"
        write_json(storage / "workspace.json", {"folder": f"vscode-remote://wsl%2BUbuntu{shop}"})
        write_json(
            storage / f"chatSessions/{name}.json", {"requests": [{"timestamp": NOON, "message": {"text": name}}]}
        )
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{users}/ann/AppData/Local/Microsoft/WindowsApps")
    assert Reading(world).typed == []
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    read = Reading(world)
    assert (read.typed, read.session.cwd) == (["ann"], str(shop))


@pytest.mark.parametrize(
    ("recorded", "local"),
    [
        ("/c:/dev/shop", "/mnt/c/dev/shop"),
        ("D:\\dev\\shop", "/mnt/d/dev/shop"),
        ("\\\\wsl.localhost\\Ubuntu\\home\\ann\\shop", "/home/ann/shop"),
        ("\\home\\ann\\shop", "/home/ann/shop"),
        ("/home/ann/shop", "/home/ann/shop"),
    ],
)
def test_a_folder_recorded_on_windows_gets_its_name_in_wsl(monkeypatch, recorded, local):
    assert wsl.local_path(recorded) == recorded
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    assert wsl.local_path(recorded) == local
