from pathlib import Path

from memtui.tui.panes.sharing_card import sharing_facts
from memtui.tui.screens import sharing
from tests.support.people import Remote
from tests.support.screen import drawn, running_app

SAMPLE = Path(__file__).with_name("format-1.mempack")


def teams_app(person):
    return running_app(person.shop, size=(120, 30), on="Teams")


async def answer(pilot, *texts):
    for text in texts:
        await pilot.pause()
        pilot.app.screen.query_one("Input").value = str(text)
        await pilot.pause()
        await pilot.press("enter")
    return await drawn(pilot)


async def test_a_team_is_created_joined_shared_with_and_synced_in_the_app(world, lead, dev):
    remote, memory = Remote(world), lead.add("Use [/bold] pnpm.")
    for person, key, answers in ((lead, "c", ["lead", "core"]), (dev, "J", ["dev"])):
        with person.acting():
            async with teams_app(person) as pilot:
                assert "There is no server" in " ".join((await drawn(pilot)).replace("│", " ").split())
                await pilot.press(key)
                assert "core: up to date" in await answer(pilot, remote.path, *answers)
    with lead.acting():
        async with teams_app(lead) as pilot:
            await pilot.press("s")
            await answer(pilot)
            sharing.share(pilot.app, pilot.app.context, pilot.app.context.folder.id, [f"memory:{memory}"])
            assert "Use [/bold] pnpm." in await answer(pilot, "only dev")
            await pilot.press("s")
            assert "1 sent" in await answer(pilot)
    dev.sync()
    assert dev.memories()[0]["sharing"]["visibility"] == "restricted"


async def test_a_conflict_shows_both_texts_and_one_key_settles_it(rule, lead, dev):
    for person, text in ((dev, "Use [red]bun."), (lead, "Use yarn.")):
        person.run("edit", rule[person], "--text", text)
        person.sync()
    with lead.store() as store:
        facts = [fact.plain for fact in sharing_facts(store, 1, f"memory:{lead.memories()[0]['id']}")]
        assert facts[0] == "From  dev in the team core"
        assert "Use yarn." in facts[-1]
        async with teams_app(lead) as pilot:
            screen = await drawn(pilot)
            assert all(text in screen for text in ("Use [red]bun.", "Use yarn."))
            await pilot.press("a")
            assert "conflict" not in await drawn(pilot)
    assert lead.texts("approved") == ["Use [red]bun."]


async def test_packs_are_imported_and_exported_in_the_app(dev):
    dev.add("Write tests first.")
    with dev.acting():
        async with teams_app(dev) as pilot:
            await pilot.press("i")
            assert "There is no ~nowhere" in await answer(pilot, "~nowhere")
            assert "notes/on-call.md" in await answer(pilot, SAMPLE)
            sharing.export_pack(pilot.app, pilot.app.context, pilot.app.context.folder)
            assert "Wrote out.mempack: 1 memory" in await answer(pilot, "without", dev.home / "out.mempack")
    assert "Write tests first." in (dev.home / "out.mempack").read_text()


async def test_a_member_is_removed_only_after_a_warning_and_the_team_is_left(rule, lead):
    with lead.acting():
        async with teams_app(lead) as pilot:
            await pilot.press("slash", *"dev", "enter", "d", "enter")
            assert "They keep what they have read." in await drawn(pilot)
            await pilot.press("y")
            assert "dev is removed at the next sync." in await drawn(pilot)
            await pilot.press("escape", "g", "d", "j", "enter")
            assert "You are in no team." in await drawn(pilot)
