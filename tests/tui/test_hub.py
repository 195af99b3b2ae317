import time
from dataclasses import replace
from pathlib import Path

import keyring.backends.fail
from hypothesis import given
from hypothesis import strategies as st

from memtui.records import Kind, Memory, Origin
from memtui.review import skills
from memtui.sources.projects import project_at
from memtui.tui import charts
from tests.support.hooks import Agent
from tests.support.people import RELEASE
from tests.support.screen import drawn, running_app

SAMPLE = Path(__file__).parent.parent / "sharing/format-1.mempack"


async def test_memories_are_filtered_and_a_version_is_compared_and_brought_back(world, shop):
    world.run("add", "Keep commits small.", cwd=shop)
    memory = world.json("add", "Use pnpm.", cwd=shop)
    world.run("edit", memory["id"], "--text", "Use bun [/b].")
    Agent(shop).start()
    async with running_app(shop, size=(80, 24)) as pilot:
        await pilot.press("2", "f", *"wiki", "enter")
        assert "Nothing matches" in await drawn(pilot)
        await pilot.press("escape", "slash", *"bun", "enter", "tab")
        assert "Sent once." in await drawn(pilot)
        await pilot.press("V")
        screen = await drawn(pilot)
        assert "-Use pnpm." in screen
        assert "+Use bun [/b]." in screen
        await pilot.press("j", "enter")
    assert world.json("show", memory["id"])["text"] == "Use pnpm."


async def test_a_loadout_is_made_from_marked_memories_ordered_and_bound(world, shop):
    for text in ("Use pnpm.", "Use tabs.", "Be brief."):
        world.run("add", text, cwd=shop)
    async with running_app(shop) as pilot:
        await pilot.press("2", "space", "space", "L", "enter", *"lean", "enter", "colon", *"hub loadouts", "enter")
        await pilot.press("j", "plus", "a", *"all skills", "enter", "b", *"300", "enter", "c", *"codex", "enter")
        screen = await drawn(pilot)
        assert "Be brief." in screen
        assert "pnpm" not in screen
    assert world.json("loadouts", "list") == [
        {
            "name": "lean",
            "budget": 300,
            "priorities": {"memory:3": 6, "memory:2": 5, "skills": 5},
            "bound_to": ["agent:codex"],
        }
    ]


async def test_the_overview_counts_and_leads_to_what_it_shows(world, shop, store):
    world.claude(shop).user("first").user("second")
    world.codex(shop).user("third")
    world.run("sync", "--logs-only")
    world.run("add", "Use pnpm.", cwd=shop)
    Agent(shop).start()
    store.memories.set_stale(world.json("add", "Call `old()`.", cwd=shop)["id"], "old is gone")
    async with running_app(shop) as pilot:
        await pilot.press("0")
        lines = (await drawn(pilot)).splitlines()
        names = ("Claude Code", "Codex", "Sent to agents")
        totals = [line.split()[-2] for name in names for line in lines if f"│ {name} " in line]
        assert totals == ["2", "1", "1"]
        await pilot.press("slash", *"codex", "enter", "enter")
        assert "▶ Codex" in await drawn(pilot)
        await pilot.press("0", "escape", "G", "enter")
        assert "Out of date: old is gone" in await drawn(pilot)


async def test_skills_pages_and_unused_memories_are_decided_in_the_inbox(world, shop, store):
    project = project_at(store, shop)
    store.skills.add(project.id, RELEASE)
    async with running_app(shop) as pilot:
        assert "cut-a-release (draft)" in await drawn(pilot)
        await pilot.press("a", "colon", *"import", "enter", *str(SAMPLE), "enter")
        await drawn(pilot)
        await pilot.press("g")
        assert "A new page from" in await drawn(pilot)
        await pilot.press("a")
    assert skills.as_text(store.skills.deliverable(project.id)[0].procedure) == skills.as_text(RELEASE)
    assert len(store.wiki.pages(project.id)) == 1


async def test_an_unused_memory_is_offered_for_archiving(world, shop, store, monkeypatch):
    now = time.time()
    for days in (200, 80, 50, 10):
        with monkeypatch.context() as past:
            past.setattr(time, "time", lambda days=days: now - days * 86400)
            if days == 200:
                world.run("add", "Use Bower.", cwd=shop)
            store.deliveries.record("codex", "", project_at(store, shop).id, "start", {"map:x": ""})
    async with running_app(shop) as pilot:
        assert "No agent has needed this for 90 days." in await drawn(pilot)
        await pilot.press("r")
    assert len(world.memories("archived")) == 1


async def test_d_forgets_a_memory_after_showing_the_plan(world, shop):
    world.run("add", "Call the client Zanzibarco.", cwd=shop)
    async with running_app(shop) as pilot:
        await pilot.press("2", "D")
        assert "This erases, with no undo" in await drawn(pilot)
        await pilot.press("y")
        assert "Forgotten." in await drawn(pilot)
    assert not world.stored("Zanzibarco")


@given(st.dictionaries(st.integers(0, 299), st.integers(1, 500)), st.integers(1, 300), st.integers(1, 4))
def test_a_chart_fills_its_room_and_hides_no_day(counts, width, height):
    values = charts.spread(counts, range(300), width)
    lines = charts.columns(values, height, max(values))
    assert sum(values) == sum(counts.values())
    assert [len(line) for line in lines] == [width] * height
    assert [cell != " " for cell in lines[-1]] == [value > 0 for value in values]


async def test_marked_memories_and_skills_are_approved_as_one_act_and_a_skill_can_be_forgotten(world, shop, store):
    project = project_at(store, shop)
    store.memories.add(Memory("Use pnpm.", Kind.CONVENTION, project.id, Origin.SAID, 1))
    for name in ("one", "two"):
        store.skills.add(project.id, replace(RELEASE, name=name))
    async with running_app(shop) as pilot:
        await pilot.press("asterisk", "a")
        assert "Approved 1 memory and 2 Skills." in await drawn(pilot)
        await pilot.press("u")
        assert "Inbox 3" in await drawn(pilot)
        await pilot.press("2", "]", "]", "D")
        assert "Forget 1 Skill?" in await drawn(pilot)
        await pilot.press("y")
        assert "Forgotten." in await drawn(pilot)
    assert [skill.procedure.name for skill in store.skills.of(project.id)] == ["one"]


async def test_a_wrong_passphrase_is_asked_for_again(world, shop, monkeypatch):
    keyring.set_keyring(keyring.backends.fail.Keyring())
    with monkeypatch.context() as given:
        given.setenv("MEMTUI_PASSPHRASE", "open sesame")
        world.run("backup", world.home / "sealed", "--encrypt")
    async with running_app(shop, on="Backups") as pilot:
        await pilot.press("enter", "y")
        assert "Your key is locked" in await drawn(pilot)
        await pilot.press(*"open barley", "enter")
        assert "does not open your key" in await drawn(pilot)
        await pilot.press(*"open sesame", "enter")
        assert "Restored" in await drawn(pilot)
