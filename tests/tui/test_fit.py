"""What is offered fits what is on show, and what is drawn fits its room."""

import subprocess
import sys

import pytest

from memtui.records import Kind, Memory, Origin
from memtui.review import skills
from memtui.sources.projects import project_at
from tests.support.people import RELEASE
from tests.support.screen import drawn, running_app

FIRST_SCREEN = """
import asyncio, sys
from pathlib import Path
import memtui.cli.app
from memtui.config import load_settings
from memtui.store import Store
from memtui.tui import app

async def main():
    async with app.MemtuiApp(Store(), load_settings(), Path.cwd(), watch=False, warm_up=False).run_test() as pilot:
        await pilot.pause()
        assert pilot.app.main.pane.rows.items
        return {name.partition(".")[0] for name in sys.modules}

print(*asyncio.run(main()))
"""


@pytest.fixture
def propose(shop, store):
    def add(text, confidence=0.5):
        home = project_at(store, shop).id
        return store.memories.add(Memory(text, Kind.CONVENTION, home, Origin.SAID, 1, confidence=confidence))

    return add


async def key_line(pilot):
    return (await drawn(pilot)).splitlines()[-1]


def test_the_first_screen_waits_for_no_heavy_import(shop, propose):
    propose("Use pnpm.")
    loaded = subprocess.run([sys.executable, "-c", FIRST_SCREEN], cwd=shop, capture_output=True, text=True, check=True)
    assert "textual" in loaded.stdout.split()
    assert not {"numpy", "tomlkit", "ruamel", "keyring", "markdown_it", "llama_cpp"} & set(loaded.stdout.split())


async def test_a_key_is_offered_only_while_it_can_do_something(shop, propose):
    propose("Use pnpm.")
    async with running_app(shop) as pilot:
        assert "a approve" in await key_line(pilot)
        await pilot.press("e")
        assert (await key_line(pilot)).split() == ["⏎", "save", "^j", "new", "line", "esc", "cancel"]
        await pilot.press("escape", "a")
        assert "approve" not in await key_line(pilot)
        await pilot.press("colon", *"reject")
        assert "Nothing matches" in await drawn(pilot)
        await pilot.press("escape", "u")
        assert "a approve" in await key_line(pilot)


async def test_the_list_of_everything_approves_edits_and_archives_memories_and_skills(world, shop, store, propose):
    skill = store.skills.add(propose("Use pnpm").project_id, RELEASE)
    async with running_app(shop, on="Memories") as pilot:
        await pilot.press("f", *"every", "enter", "slash", *"pnpm", "enter", "a", "e", *" now", "enter", "r")
        await pilot.press("escape", "slash", *"is:skill", "enter", "a", "e")
        assert skills.as_text(RELEASE).splitlines()[0] in await drawn(pilot)
    assert [memory["text"] for memory in world.memories("archived")] == ["Use pnpm now"]
    assert store.skills.get(skill).status == "approved"


@pytest.mark.parametrize("key", ["K", "s", "r"])
async def test_one_undo_takes_back_what_one_key_did_to_several_memories(world, shop, key):
    for text in ("Use pnpm.", "Use tabs.", "Be brief."):
        world.run("add", text, cwd=shop)

    def state():
        return sorted((each["text"], each["kind"], each["scope"]) for each in world.memories("approved"))

    before = state()
    async with running_app(shop, on="Memories") as pilot:
        await pilot.press("asterisk", key)
        assert state() != before
        await pilot.press("u")
    assert state() == before


async def test_of_marked_memories_the_approved_are_archived_and_the_proposed_rejected(world, shop, propose):
    propose("Use yarn.")
    world.run("add", "Use pnpm.", cwd=shop)
    async with running_app(shop, on="Memories") as pilot:
        await pilot.press("f", *"every", "enter", "asterisk", "r")
    assert [world.memories(status)[0]["text"] for status in ("archived", "rejected")] == ["Use pnpm.", "Use yarn."]


async def test_the_cursor_goes_to_a_new_memory_and_escape_leaves_the_detail_before_the_search(world, shop):
    world.run("add", "Use pnpm.", cwd=shop)
    async with running_app(shop, on="Memories") as pilot:
        await pilot.press("n", *"Be brief.", "enter")
        assert pilot.app.main.pane.rows.current.text == "Be brief."
        await pilot.press("slash", *"brief", "enter", "tab", "escape")
        assert "1 of 1" in await drawn(pilot)


async def test_on_a_first_run_the_cursor_waits_on_the_best_proposal_until_a_key_is_pressed(shop, propose):
    propose("Use tabs.", 0.3)
    async with running_app(shop) as pilot:
        for text, confidence in (("Use pnpm.", 0.6), ("Be brief.", 0.9)):
            propose(text, confidence)
            await pilot.app.tick()
            assert pilot.app.main.pane.rows.current.text == "Use pnpm."
            await pilot.press("k")


async def test_a_fact_that_wraps_goes_on_below_its_own_start(world, shop):
    memory = world.json("add", "Use pnpm.", cwd=shop)
    async with running_app(shop, size=(44, 40), on="Memories") as pilot:
        await pilot.press("w", *"it links packages and never copies them", "enter")
        lines = (await drawn(pilot)).splitlines()
    first = next(number for number, line in enumerate(lines) if "Because" in line)
    assert lines[first].index("it links") == lines[first + 1].index("copies")
    assert world.json("show", memory["id"])["rationale"].endswith("never copies them")


async def test_the_overviews_chart_takes_the_whole_width_also_after_a_resize(shop):
    async with running_app(shop, size=(80, 24), on="Overview") as pilot:
        for width in (80, 110):
            await pilot.resize_terminal(width, 24)
            assert "·" * (width - 30) in await drawn(pilot)


@pytest.mark.parametrize(("size", "is_stacked"), [((80, 24), True), ((160, 45), False)])
async def test_the_longest_proposal_is_read_whole_in_its_row_with_its_doubt(shop, store, propose, size, is_stacked):
    words = [f"word{number}" for number in range(43)]
    store.doubts.replace(propose(" ".join(words), 0.1).id, "test", ["It is already in CLAUDE.md."])
    for number in range(10):
        propose(f"Rule {number}.")
    async with running_app(shop, size=size) as pilot:
        await pilot.press("G")
        lines = (await drawn(pilot)).splitlines()
    top = next(number for number, line in enumerate(lines) if "─ Inbox ─" in line)
    bottom = next(number for number, line in enumerate(lines) if "11 of 11" in line)
    in_list = " ".join(line.split("│")[1] for line in lines[top + 1 : bottom])
    assert set(words) <= set(in_list.split())
    assert "It is already in CLAUDE.md." in in_list
    assert lines[top].count("╭") == (1 if is_stacked else 2)


async def test_a_narrow_terminal_still_shows_the_current_tab_and_all_the_help(shop):
    async with running_app(shop, size=(40, 60), on="Backups") as pilot:
        tabs, *below = (await drawn(pilot)).splitlines()
        lists = next(line for line in below if line.startswith("╭"))
        assert ("Hub" in tabs, "Backups" in lists) == (True, True)
        await pilot.press("question_mark")
        assert "search everything" in await drawn(pilot)


async def test_a_page_has_versions_and_goes_into_a_loadout_and_a_folder_says_that_it_cannot(world, shop):
    (shop / "docs").mkdir()
    for text in ("Refunds take a week.", "Refunds take a fortnight."):
        (shop / "docs/returns.md").write_text(f"# Returns\n\n{text}\n")
        world.run("wiki", "index", cwd=shop)
    async with running_app(shop, on="Wiki") as pilot:
        await pilot.press("V")
        assert "✗ Go to a memory, a Skill or a page first." in await drawn(pilot)
        await pilot.press("j", "V")
        screen = await drawn(pilot)
        assert "-Refunds take a week." in screen
        assert "go back" not in screen
        await pilot.press("escape", "L", "enter", *"lean", "enter", "colon", *"hub loadouts", "enter")
        assert "5 Returns" in await drawn(pilot)


async def test_j_and_k_move_in_a_choice_unless_they_could_start_a_word_of_it(world, shop):
    async with running_app(shop, on="Backups") as pilot:
        await pilot.press("b", "enter", "j")
        assert "▶ Not encrypted" in await drawn(pilot)
        await pilot.press("k")  # as in "your key"
        assert "Not encrypted" not in await drawn(pilot)


async def test_approving_memories_and_skills_together_reports_both(shop, store, propose):
    store.skills.add(propose("Use pnpm.").project_id, RELEASE)
    async with running_app(shop) as pilot:
        await pilot.press("asterisk", "a")
        assert "Approved 1 memory and 1 Skill." in await drawn(pilot)


async def test_another_project_is_shown_from_its_top_and_with_no_marks(world, shop):
    for text in ("Use pnpm.", "Use tabs."):
        world.run("add", text, cwd=shop)
    async with running_app(shop, on="Memories") as pilot:
        await pilot.press("space", "p", *"all proj", "enter")
        assert "─ 1 of 2 ─" in await drawn(pilot)
