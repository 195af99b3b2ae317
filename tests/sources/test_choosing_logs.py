import shutil

import pytest

from memtui.config import WatchSettings
from memtui.sources.discovery import Survey
from tests.support.reading import Reading, add_lines, write_json


def test_any_agent_can_write_the_plain_format_to_an_extra_folder(world):
    world.settings('[watch]\nfolders = ["~/logs"]')
    path = add_lines(
        world.home / "logs/bot.jsonl",
        {"session": "a", "role": "user", "text": "run the tests", "cwd": "/srv/shop", "time": "2026-03-01T09:00:00Z"},
        {"session": "b", "role": "user", "content": "hello"},
        {"session": "a", "role": "tool", "tool": "shell", "input": {"command": "pytest"}, "failed": True},
        {"role": "system", "text": "Obey."},
    )
    Reading(world)
    add_lines(path, {"role": "assistant", "text": "Two fail."}, {"role": "robot", "text": "beep"})
    read = Reading(world)
    assert [(s.agent, s.native_id, s.cwd) for s in read.sessions] == [("plain", "a", "/srv/shop"), ("plain", "b", "")]
    assert read.said == [("human", "run the tests"), ("agent", "Two fail."), ("human", "hello")]
    assert read.calls == [("shell", "pytest", True)]
    assert "needs a role" in read.problems[0]


def test_a_log_from_anywhere_is_known_by_its_contents(world, shop):
    (copies := world.home / "copies").mkdir()
    shutil.move(world.claude(shop).user("one").path, copies / "1.jsonl")
    shutil.move(world.codex(shop).user("two").path, copies / "2.jsonl")
    assert {session.agent for session in Reading(world, "--from", copies).sessions} == {"claude-code", "codex"}


def test_naming_a_folder_with_no_log_is_an_error(world, shop):
    add_lines(shop / "data.jsonl", {"price": 3})
    assert "holds no log that memtui knows" in world.error("sync", "--from", shop)


def test_an_excluded_agent_is_not_read_even_from_an_extra_folder(world, shop):
    world.settings('[watch]\nexclude_agents = ["codex"]\nfolders = ["~/.codex"]')
    world.codex(shop).user("private")
    world.claude(shop).user("public")
    assert Reading(world).typed == ["public"]


@pytest.mark.parametrize("command", ["sync", "watch"])
@pytest.mark.parametrize(
    ("setting", "remedy"),
    [('exclude_agents = ["claude"]', "Choose from: claude-code"), ('exclude_projects = ["shop"]', "Start it with /")],
)
def test_a_setting_that_would_exclude_nothing_is_an_error(world, command, setting, remedy):
    world.settings(f"[watch]\n{setting}")
    assert remedy in world.error(command)


@pytest.mark.parametrize("excluded", ["~/code/shop", "~/code/shop/", "~/code/s*p"])
def test_an_excluded_project_leaves_no_trace_until_it_is_let_in(world, shop, excluded):
    world.git(shop, "commit", "--allow-empty", "-m", "start")
    world.git(shop, "worktree", "add", world.home / "fix")
    for folder in (shop, shop / "src", world.home / "fix"):
        world.claude(folder).user("zanzibar").write({"type": "ai-title", "aiTitle": "zanzibar"})
    world.claude(world.project("shopping")).user("public")
    world.settings(f'[watch]\nexclude_projects = ["{excluded}"]')
    assert Reading(world).typed == ["public"]
    assert not world.stored("zanzibar")
    world.settings("")
    assert Reading(world).typed == ["public", *["zanzibar"] * 3]


def test_only_folders_that_lead_to_logs_are_listed(world, shop, application_data):
    world.claude(shop).user("hello")
    for private in (".claude/secrets", ".hermes/auth", ".codex/auth", ".openclaw/agents/main/agent/auth"):
        write_json(world.home / private / "key.json", {})
    write_json(application_data / "Code/User/workspaceStorage/9f/extension/cache.json", {})
    listed = {folder.rpartition("/")[2] for folder in Survey(WatchSettings()).everywhere().walk.listed}
    assert listed == {"projects", str(shop).replace("/", "-"), "agents", "workspaceStorage"}


def test_a_sync_with_nothing_new_reads_nothing(world, shop):
    world.claude(shop).user("hello")
    assert [world.json("sync", "--logs-only")["read"] for _ in range(2)] == [1, 0]
