import json
import sqlite3
import tomllib
from contextlib import closing

import pytest

from memtui.deliver.connect import health, launch
from memtui.deliver.connect.agents import AGENTS
from tests.support.hooks import Agent
from tests.support.screen import drawn, running_app


def edit_json(path, change):
    settings = json.loads(path.read_text())
    change(settings)
    path.write_text(json.dumps(settings))


@pytest.fixture
def settings(world):
    world.run("connect", "claude", "--yes")
    return world.home / ".claude/settings.json"


def test_every_fresh_connection_is_healthy_and_is_missed_when_a_file_goes(world):
    for agent in AGENTS:
        for change in world.json("connect", agent.name, "--yes")["changes"]:
            assert health.ailments() == []
            (world.home / change["path"]).unlink()
            assert [ailment.agent for ailment in health.ailments()] == [agent.name]
            world.run("connect", agent.name, "--yes")


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda each: each.pop("hooks"), "memtui connect claude"),
        (lambda each: each["hooks"].pop("SessionStart"), "some of memtui's hooks are gone"),
        (lambda each: each.update(disableAllHooks=True), "switches all hooks off"),
    ],
)
def test_the_doctor_names_a_dead_hook(world, settings, change, told):
    world.run("doctor")
    edit_json(settings, change)
    done = world.attempt("doctor")
    assert done.exit_code == 1
    assert told in done.stdout


async def test_the_app_names_a_dead_hook_and_one_key_mends_it(world, shop, settings):
    settings.write_text('{"model": "other"}')
    async with running_app(shop) as pilot:
        await pilot.app.tick()
        assert "reconnect Claude Code: press !" in await drawn(pilot)
        await pilot.press("!")
        assert "~/.claude/settings.json" in await drawn(pilot)
        await pilot.press("c")
    assert health.ailments() == []
    assert json.loads(settings.read_text())["model"] == "other"


def test_connecting_again_adds_what_is_missing_and_moves_nothing(world, settings):
    def change(each):
        del each["hooks"]["PostToolUse"]
        each["hooks"]["PreToolUse"][0].update(matcher="Bash")
        each["hooks"]["PreToolUse"].append({"hooks": [{"command": "mine"}]})
        each["hooks"]["SessionStart"][0]["hooks"].insert(0, {"command": "mine too"})

    edit_json(settings, change)
    before = json.loads(settings.read_text())["hooks"]
    world.run("connect", "claude", "--yes")
    after = json.loads(settings.read_text())["hooks"]
    assert after.pop("PostToolUse")
    assert after == before


@pytest.mark.parametrize(("found", "kept"), [(5, 15), (60, 60)])
def test_connecting_again_raises_only_the_first_releases_timeout_for_a_prompt(world, settings, found, kept):
    edit_json(settings, lambda each: each["hooks"]["UserPromptSubmit"][0]["hooks"][0].update(timeout=found))
    world.run("connect", "claude", "--yes")
    [group] = json.loads(settings.read_text())["hooks"]["UserPromptSubmit"]
    assert group["hooks"][0]["timeout"] == kept


def test_the_users_choices_outlive_a_move_of_memtui(world, monkeypatch):
    world.run("connect", "codex", "--yes")
    config, hooks = world.home / ".codex/config.toml", world.home / ".codex/hooks.json"
    text = config.read_text().replace('"codex"]', '"codex", "--role", "scout"]\nstartup_timeout_sec = 45')
    config.write_text(f'{text}\n[mcp_servers.memtui.tools.search]\napproval_mode = "prompt"\n')
    edit_json(hooks, lambda each: each["hooks"]["PreToolUse"][0]["hooks"][0].update(timeout=60))
    monkeypatch.setattr(launch, "program", lambda: ["/moved/memtui"])
    world.run("connect", "codex", "--yes")
    server = tomllib.loads(config.read_text())["mcp_servers"]["memtui"]
    assert [server["command"], *server["args"]] == ["/moved/memtui", "mcp", "--agent", "codex", "--role", "scout"]
    assert (server["startup_timeout_sec"], server["tools"]) == (45, {"search": {"approval_mode": "prompt"}})
    [group] = json.loads(hooks.read_text())["hooks"]["PreToolUse"]
    assert (group["hooks"][0]["command"].split()[0], group["hooks"][0]["timeout"]) == ("/moved/memtui", 60)
    assert "/moved/memtui, which is gone" in health.ailments()[0].cause


def test_disconnecting_works_with_a_store_that_cannot_be_opened(world, settings):
    with closing(sqlite3.connect(world.data / "memtui.db")) as db, db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name, applied_at) VALUES ('memtui', 'm999', '')")
    world.run("disconnect", "claude", "--yes")
    assert not settings.exists()


def test_all_found_agents_are_connected_with_one_question(world, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "No agent was found" in world.error("connect", "--all")
    for folder in (".claude", ".gemini"):
        (world.home / folder).mkdir()
    assert world.attempt("connect", "--all", stdin="y\nn\n").stderr.count("Change 3 files?") == 1
    assert [row["agent"] for row in world.json("connect") if row["connected"]] == ["claude", "gemini"]


@pytest.mark.parametrize(("name", "older"), [("codebuddy", ".codebuddy.json"), ("openclaw", ".clawdbot/clawdbot.json")])
def test_an_agents_older_settings_file_is_used_and_not_hidden(world, name, older):
    (world.home / older).parent.mkdir(exist_ok=True)
    (world.home / older).write_text("{}")
    world.run("connect", name, "--yes")
    assert "memtui" in (world.home / older).read_text()
    assert not list(world.home.glob(".codebuddy/*mcp.json")) + list(world.home.glob(".openclaw"))


def test_openclaws_server_is_told_the_workspace(world):
    (path := world.home / ".openclaw/openclaw.json").parent.mkdir()
    path.write_text('{"agents": {"defaults": {"workspace": "~/claw"}}}')
    world.run("connect", "openclaw", "--yes")
    assert json.loads(path.read_text())["mcp"]["servers"]["memtui"]["env"]["MEMTUI_PROJECT"] == f"{world.home}/claw"


def test_a_session_with_memory_off_gets_none_and_is_never_stored(world, shop, monkeypatch):
    world.run("add", "Use pnpm, never npm.", cwd=shop)
    log = world.claude(shop)
    with monkeypatch.context() as off:
        off.setenv("MEMTUI_OFF", "1")
        assert Agent(shop, log.id).start() + Agent(shop, log.id).bash("npm ci") == ""
    log.user("plan the Larkspur merger")
    world.claude(shop).user("fix the cart")
    world.run("sync", "--logs-only")
    assert not world.stored("Larkspur")
    assert world.stored("fix the cart")
