import re
import time

import pytest

from memtui.records import Kind, Memory, Origin
from memtui.sources.projects import project_at
from tests.support.screen import drawn, running_app

RULES = ["Use pnpm [/bold] \x1b[31m, never npm.", "Keep commits small.", "数据库迁移之前先备份"]


@pytest.fixture
def propose(world, shop, store):
    def add(text, confidence):
        world.claude(shop).user(f"Look at the cart. {text} Thanks.")
        world.run("sync", "--logs-only")
        turn = store.turns.get(store.turns.last_id())
        draft = Memory(text, Kind.CONVENTION, project_at(store, shop).id, Origin.SAID, turn.at, confidence=confidence)
        store.memories.add_evidence(store.memories.add(draft).id, turn.id, turn.text[18:-8])

    for rank, text in enumerate(RULES):
        add(text, 0.9 - rank / 10)
    return add


def texts(world, status):
    return [memory["text"] for memory in world.memories(status)]


async def test_one_key_approves_one_rejects_and_one_undoes(world, shop, propose):
    async with running_app(shop, size=(80, 24)) as pilot:
        screen = await drawn(pilot)
        assert "Use pnpm [/bold] ␛[31m, never npm." in screen
        assert "Inbox 3" in screen
        assert "a approve  r reject  e edit  u undo  / search  x export  : commands  ? help" in screen
        await pilot.press("a", "r")
        assert (texts(world, "approved"), texts(world, "rejected")) == (RULES[:1], RULES[1:2])
        await pilot.press("u")
        assert "Inbox 2" in await drawn(pilot)


async def test_a_habit_shows_its_kind_count_and_age_and_who_was_asked(world, shop, store):
    world.claude(shop).user("can you add a test for this?").user("and add a test here too")
    world.codex(shop).user("please add a test")
    world.run("sync", "--logs-only")
    said_at = time.time() - 2.5 * 86400
    habit = Memory("Add a test with every fix.", Kind.CONVENTION, project_at(store, shop).id, Origin.REPEATED, said_at)
    habit_id = store.memories.add(habit).id
    for turn_id in range(1, store.turns.last_id() + 1):
        store.memories.add_evidence(habit_id, turn_id, "add a test")
    async with running_app(shop, size=(80, 24)) as pilot:
        screen = await drawn(pilot)
    assert re.search(r"▶ habit +×2  Add a test with every fix\. +(now|\d+[mhdwy])", screen)
    assert "─ You asked for this in 2 sessions, with Claude Code and Codex ─" in screen
    assert re.search("▎please add a test +Codex · ", screen)


async def test_marked_proposals_are_approved_together(world, shop, propose):
    async with running_app(shop) as pilot:
        await pilot.press("space", "j", "space", "a")
    assert texts(world, "pending") == RULES[1:2]


async def test_text_kind_and_scope_are_edited_in_place_or_in_the_editor(world, shop, propose, monkeypatch):
    monkeypatch.setenv("EDITOR", "sed -i s/small/tiny/")
    async with running_app(shop) as pilot:
        await pilot.press("j", "e", *" Qa", "enter", "K", "s", "E")
        assert "History" in await drawn(pilot)
    [memory] = [memory for memory in world.memories() if "commits" in memory["text"]]
    assert (memory["text"], memory["kind"], memory["scope"]) == ("Keep commits tiny. Qa", "constraint", "global")


async def test_text_that_cannot_be_saved_stays_in_the_editor(world, shop):
    async with running_app(shop) as pilot:
        await pilot.press("n", "space", "enter")
        assert "That is empty" in await drawn(pilot)
        await pilot.press("o", "k", "enter")
    assert texts(world, "approved") == ["ok"]


async def test_a_new_proposal_appears_without_moving_the_cursor(world, shop, propose):
    async with running_app(shop) as pilot:
        await pilot.press("j")
        propose("Never log emails.", 1.0)
        await pilot.app.tick()
        assert "Never log emails." in await drawn(pilot)
        await pilot.press("a")
    assert texts(world, "approved") == ["Keep commits small."]


async def test_a_long_backfill_shows_the_best_few_and_folds_the_rest(shop, store):
    for number in range(40):
        store.memories.add(
            Memory(f"Rule {number}.", Kind.FACT, project_at(store, shop).id, Origin.SAID, 1, confidence=number / 40)
        )
    async with running_app(shop) as pilot:
        screen = await drawn(pilot)
        assert "z shows 25 more" in screen
        assert "Rule 39." in screen
        await pilot.press("z")
        assert "1 of 40" in await drawn(pilot)


async def test_search_narrows_as_one_types(shop, propose):
    async with running_app(shop) as pilot:
        await pilot.press("slash", *"comm")
        assert "pnpm" not in await drawn(pilot)
        await pilot.press("escape")
        assert "pnpm" in await drawn(pilot)


async def test_a_memory_leads_to_its_place_where_any_passage_can_be_remembered(world, shop, propose):
    async with running_app(shop) as pilot:
        await pilot.press("j", "enter")
        assert pilot.app.screen.text.selected_text == "Keep commits small."
        await pilot.press("h", "m", "escape", "2")
        assert "Look at the cart." in await drawn(pilot)
    assert world.memories("approved")[0]["evidence"][0]["quote"] == "Look at the cart."


async def test_projects_are_switched_and_merged(world, shop, propose):
    world.run("add", "Posts are Markdown.", cwd=world.project("blog"))
    async with running_app(shop) as pilot:
        await pilot.press("p", *"blog", "enter")
        assert "3 proposals in other projects" in await drawn(pilot)
        await pilot.press("P", "enter", "2")
        screen = await drawn(pilot)
        assert "shop ▾" in screen
        assert "Posts are Markdown." in screen


async def test_x_exports_to_the_clipboard_a_file_or_stdout(shop, propose, monkeypatch):
    monkeypatch.setattr("memtui.deliver.clipboard._PROGRAMS", ())  # the real clipboard is not ours
    async with running_app(shop) as pilot:
        await pilot.press("j", "a", "x", "enter")
        assert "Keep commits small." in pilot.app.clipboard
        await pilot.press("x", "f", *"agents", "enter", "enter")
        assert "Keep commits small." in (shop / "AGENTS.md").read_text()
        await pilot.press("x", "o")
    assert "pnpm" not in pilot.app.return_value
    assert "Keep commits small." in pilot.app.return_value


async def test_the_model_is_offered_without_taking_the_keyboard_and_a_no_is_remembered(world, shop, propose):
    async with running_app(shop) as pilot:
        assert "(91 MB + 271 MB)" in await drawn(pilot)
        await pilot.press("a", "N")
    async with running_app(shop) as pilot:
        assert "(91 MB + 271 MB)" not in await drawn(pilot)
    assert texts(world, "approved") == RULES[:1]


async def test_a_failed_download_is_explained_and_offered_again(shop, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    async with running_app(shop) as pilot:
        await pilot.press("Y")
        await pilot.app.workers.wait_for_complete()
        screen = await drawn(pilot)
    assert "HF_HUB_OFFLINE is set" in screen
    assert "Y download" in screen
