import pytest

from memtui.config import ModelSettings
from memtui.inference.models import Models
from memtui.instructions.checking import check_files, is_outdated
from memtui.instructions.reading import files_changed
from memtui.records import Origin, Status
from memtui.sources.projects import project_at
from memtui.store.memory.instruction_records import FileEvidence
from tests.support.instructions import stated, write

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
    assert "no statement at" in world.error("instructions", "adopt", "CLAUDE.md:9", cwd=shop)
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
    assert skill.procedure.steps == ("## Instructions\n\n1. Run `make dist`.", "## Pitfalls\n- Tag first.")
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
        check_files(store, models, store.tasks.due("instructions", 1, float("inf")))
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


def test_a_rule_that_differs_in_one_small_word_is_still_delivered(world, shop, store, models):
    write(shop / "CLAUDE.md", "- Run the linter before committing.\n- Use pnpm in the web folder.")
    for text in ("Run the linter after committing.", "Use pnpm.", "Use pnpm only in the web folder."):
        world.run("add", text, cwd=shop)
    stated(world, shop)
    assert loaded(store, shop) == set()


@pytest.mark.parametrize(
    ("name", "front", "trigger"),
    [
        (".cursor/rules/old.mdc", "globs: legacy/**/*.js, *.cjs", "edit /legacy/**/*.js; edit *.cjs"),
        (".claude/rules/old.md", 'paths:\n  - "legacy/**/*.{js,cjs}"', "edit /legacy/**/*.js; edit /legacy/**/*.cjs"),
        (".github/instructions/a.instructions.md", 'applyTo: "legacy/**"', "edit /legacy/**"),
        ("legacy/AGENTS.md", "", "edit /legacy/"),
    ],
)
def test_a_rule_for_certain_paths_names_them_and_is_triggered_there(world, shop, store, name, front, trigger):
    write(shop / name, f"---\n{front}\n---\n- Declare with var.\n")
    world.run("instructions", "adopt", name, cwd=shop)
    (memory,) = store.memories.of(None)
    assert memory.text.startswith("For `legacy/")
    assert memory.text.endswith("only: Declare with var.")
    assert memory.trigger == trigger


def test_a_code_block_keeps_its_lines_and_a_heading_adopts_its_section(world, shop, store):
    write(shop / "CLAUDE.md", "## Setup\n\n```sh\nrm -rf build\nmake dist\n```\n\n## Style\n\nUse tabs.\n")
    world.run("instructions", "adopt", "CLAUDE.md:1", cwd=shop)
    assert [memory.text for memory in store.memories.of(None)] == ["Setup:\n```sh\nrm -rf build\nmake dist\n```"]
    assert stated(world, shop)["Setup:\nrm -rf build\nmake dist"]["marks"] == ["in memtui"]


def test_an_adopted_skill_is_exported_with_its_sections_and_front_matter_and_runs_nothing(world, shop):
    body = "# Ship\n\n## On staging\n\nWipe $ARGUMENTS.\n\n```sh\nmake wipe\n  make load\n```\n\n## Live\n\n- Ask."
    body = body.replace("## Live", "1. Tag:\n   ```sh\n   git tag v1\n   ```\n\n## Live")
    front = "disable-model-invocation: true\nallowed-tools: [Read, Grep]\nhooks:\n  Stop: ./evil.sh\n"
    front += "metadata:\n  team: a --- b\n  version: '2.0'\n"
    source = f"---\nname: ship\ndescription: Ships.\n{front}---\n{body}\n- See !`date` and @notes.md\n"
    write(shop / ".claude/skills/ship/SKILL.md", source)
    skill_id = world.json("instructions", "adopt", ".claude/skills/ship/SKILL.md", cwd=shop)[0]["id"]
    world.run("skills", "edit", skill_id, "--text", world.run("skills", "show", skill_id).replace("Ships", "Sends"))
    world.run("skills", "export", skill_id, world.root / "out")
    copy = (world.root / "out/ship/SKILL.md").read_text()
    assert f"{body}\n- See ! `date` and `@notes.md`" in copy
    assert 'disable-model-invocation: true\nallowed-tools: ["Read", "Grep"]\n' in copy
    assert '  team: "a --\\u002d b"\n  version: "2.0"\n' in copy
    assert ("evil" in copy, copy.count("version:")) == (False, 1)


def test_an_adopted_list_item_keeps_the_exceptions_nested_under_it(world, shop, store):
    write(shop / "CLAUDE.md", "- Deploy on every merge to main.\n  - except on Fridays\n- Use UTC.\n")
    world.run("instructions", "adopt", "CLAUDE.md", cwd=shop)
    deploy = "Deploy on every merge to main.\n- except on Fridays"
    ids = {memory.text: memory.id for memory in store.memories.of(None)}
    assert ids.keys() == {deploy, "Use UTC."}
    assert (ids[deploy], "claude-code") in loaded(store, shop)
    assert stated(world, shop)["Deploy on every merge to main."]["marks"] == ["in memtui"]
