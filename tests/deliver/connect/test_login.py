import plistlib

import pytest


@pytest.fixture(autouse=True)
def manager(world, monkeypatch):
    """Stand-ins for systemctl and launchctl, alone on PATH, which note what they were asked."""
    folder = world.root / "bin"
    folder.mkdir()
    for name in ("systemctl", "launchctl"):
        (folder / name).write_text(
            f'#!/bin/sh\necho "$@" >> {folder}/asked\necho no bus >&2\ntest ! -e {folder}/down\n'
        )
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setattr("sys.platform", "linux")
    return folder


def test_connecting_offers_a_service_and_off_removes_it(world, manager, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(world.home / "100% codex"))
    world.run("connect", "codex", stdin="y\nn\ny\n")
    unit = world.home / ".config/systemd/user/memtui.service"
    assert f'Environment="CODEX_HOME={world.home}/100%% codex"' in unit.read_text()
    world.run("login", "--off", "--yes")
    assert not unit.exists()
    asked = ["--user enable --now memtui.service", "--user disable --now memtui.service"]
    assert (manager / "asked").read_text().splitlines() == asked


def test_yes_alone_starts_no_service(world, manager):
    world.run("connect", "codex", "--yes")
    assert not (manager / "asked").exists()


def test_on_macos_it_is_a_launch_agent(world, manager, monkeypatch):
    world.run("connect")  # imported as on this platform
    monkeypatch.setattr("sys.platform", "darwin")
    world.run("login", "--yes")
    agent = plistlib.loads((world.home / "Library/LaunchAgents/dev.memtui.watch.plist").read_bytes())
    assert agent["ProgramArguments"][-1] == "watch"
    assert (manager / "asked").read_text().startswith("bootstrap gui/")


def test_a_refusal_is_reported_and_leaves_no_service(world, manager):
    (manager / "down").touch()
    assert "no bus" in world.error("login", "--yes")
    assert not list(world.home.rglob("*.service"))
