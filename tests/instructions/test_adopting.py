from memtui.config import ModelSettings
from memtui.inference.models import Models
from memtui.instructions.marks import files_changed
from memtui.instructions.relations import is_outdated, review_files
from memtui.records import Origin, Status
from memtui.sources.projects import project_at
from memtui.store.memory.instructions import FileEvidence
from tests.support.instructions import stated, write
from tests.support.screen import drawn, running_app

SKILL = "---\nname: release\ndescription: >\n  Cuts a release.\n---\n1. Run `make dist`.\n\n## Pitfalls\n- Tag first.\n"


def loaded(store, folder):
    return store.instructions.already_loaded(project_at(store, folder).id)


def test_nothing_becomes_a_memory_until_it_is_adopted_and_undo_takes_it_back(world, shop, store):
    path = write(shop / "CLAUDE.md", "# Rules\n- Use pnpm, never npm.\n- Amounts are whole cents.\n")
    assert len(stated(world, shop)) == 2
    assert store.memories.of(None) == []
    world.run("instructions", "adopt", "CLAUDE.md:2", cwd=shop)
    (memory,) = store.memories.of(None)
    assert (memory.text, memory.status, memory.origin) == ("Use pnpm, never npm.", Status.APPROVED, Origin.IMPORTED)
    assert store.instructions.evidence(memory_id=memory.id) == FileEvidence(str(path), 2, "- Use pnpm, never npm.")
    assert loaded(store, shop) == {(memory.id, a) for a in ("claude-code", "copilot-cli", "opencode", "hermes")}
    assert "already holds" in world.error("instructions", "adopt", "CLAUDE.md:2", cwd=shop)
    assert "no statement at" in world.error("instructions", "adopt", "CLAUDE.md:1", cwd=shop)
    world.run("undo")
    assert (store.memories.of(None), loaded(store, shop)) == ([], set())


def test_a_skill_is_adopted_and_its_export_is_not_read_back(world, shop, store):
    write(shop / ".claude/skills/release/SKILL.md", SKILL)
    adopt = "instructions", "adopt", ".claude/skills/release/SKILL.md"
    world.run(*adopt, cwd=shop)
    world.run("undo")
    assert store.skills.of(None, [Status.APPROVED, Status.PENDING]) == []
    world.run(*adopt, cwd=shop)
    (skill,) = store.skills.deliverable(None)
    assert (skill.procedure.steps, skill.procedure.pitfalls) == (("Run `make dist`.",), ("Tag first.",))
    world.run("skills", "export", skill.id, shop / ".agents/skills")
    assert [file["path"] for file in world.json("instructions", cwd=shop)] == [str(shop / adopt[2])]


def test_an_exported_block_counts_as_loaded_until_the_memory_is_reworded(world, shop, store):
    memory = world.json("add", "We decided on @scope/ui for forms.", cwd=shop)
    world.run("export", "--format", "gemini", cwd=shop)
    assert stated(world, shop) == {}
    assert (memory["id"], "gemini-cli") in loaded(store, shop)
    world.run("edit", memory["id"], "--text", "We decided on plain forms.")
    assert loaded(store, shop) == set()


def test_the_job_follows_files_and_memories_without_a_model(world, shop, store):
    models, project = Models(ModelSettings()), project_at(store, shop).id

    def work():
        assert is_outdated(store, models, project)
        store.tasks.queue("instructions", project)
        review_files(store, models, store.tasks.due("instructions", 1, float("inf")))
        assert not is_outdated(store, models, project)
        return {agent for _, agent in loaded(store, shop)}

    write(shop / ".claude/rules/api.md", "---\npaths: api/**\n---\nUse pnpm.")
    assert work() == set()
    world.run("add", "Use pnpm.", cwd=shop)
    assert work() == set()
    rule = write(world.home / ".claude/rules/tools/js.md", "- use **pnpm**")
    assert files_changed(store, project)
    assert work() == {"claude-code"}
    rule.unlink()
    assert work() == set()


def test_the_model_marks_a_contradiction_and_a_repeat_in_other_words(world, shop, store, models):
    write(
        shop / "CLAUDE.md", "- Use tabs for indentation.\n- Use TypeScript strict mode.\n- The API runs on port 8080."
    )
    write(shop / "GEMINI.md", "- Never use tabs for indentation.\n- TypeScript must be in strict mode.")
    write(shop / "AGENTS.md", "The web app runs on port 5173.")
    memory = world.json("add", "Never use tabs for indentation.", cwd=shop)["id"]
    found = stated(world, shop)
    assert {"memory": memory} in found["Use tabs for indentation."]["contradicts"]
    assert found["TypeScript must be in strict mode."]["marks"] == ["duplicate"]
    assert found["The API runs on port 8080."]["marks"] == []
    assert loaded(store, shop) == {(memory, "gemini-cli"), (memory, "copilot-cli")}


def test_a_rule_that_differs_in_one_small_word_is_still_delivered(world, shop, store, models):
    write(shop / "CLAUDE.md", "- Run the linter before committing.\n- Use pnpm in the web folder.")
    for text in ("Run the linter after committing.", "Use pnpm.", "Use pnpm only in the web folder."):
        world.run("add", text, cwd=shop)
    stated(world, shop)
    assert loaded(store, shop) == set()


async def test_one_screen_shows_the_marks_and_adopts(world, shop, store):
    write(shop / "CLAUDE.md", "- Use pnpm.\n- Keep [bold]brackets[/].\n")
    write(shop / "AGENTS.md", "Use pnpm.")
    async with running_app(shop, size=(80, 24), on="Agents' files") as pilot:
        assert "Keep [bold]brackets[/]." in await drawn(pilot)
        await pilot.press("f", "j")
        screen = await drawn(pilot)
        assert "Same as AGENTS.md:1" in screen
        assert "brackets" not in screen
        await pilot.press("a")
        assert "=✓ Use pnpm." in await drawn(pilot)
    assert [memory.text for memory in store.memories.deliverable(None)] == ["Use pnpm."]
