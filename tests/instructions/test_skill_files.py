from contextlib import closing

import pytest

from memtui.deliver.connect.skills import install_skills
from memtui.deliver.tools import Toolbox
from tests.support.instructions import write

SKILL = "---\nname: release\ndescription: Cuts a release.\n---\n1. Run `scripts/cut.sh`, as notes.md says.\n"
TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def source(world):
    folder = world.home / ".claude/skills/release"
    write(folder / "SKILL.md", SKILL)
    write(folder / "scripts/cut.sh", f"echo {TOKEN}\n")
    write(folder / "notes.md", "\ufeffTag first.\r\n")
    return folder


def adopt(world, shop, source):
    return world.json("instructions", "adopt", source / "SKILL.md", cwd=shop)[0]["id"]


def exported(world, skill_id):
    world.run("skills", "export", skill_id, world.root / "out")
    folder = world.root / "out/release/references"
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_an_adopted_skill_brings_its_files_redacted_and_outlives_them(world, shop, source):
    skill_id = adopt(world, shop, source)
    (source / "notes.md").unlink()
    world.run("skills", "edit", skill_id, "--text", world.run("skills", "show", skill_id).replace("Cuts", "Makes"))
    assert exported(world, skill_id) == {"notes.md": "Tag first.\n", "scripts/cut.sh": "echo [redacted:github-token]\n"}
    assert "references/scripts/cut.sh" in (world.root / "out/release/SKILL.md").read_text()
    assert not world.stored(TOKEN)


def test_adopting_again_takes_in_changed_files_and_undo_brings_back_the_old_ones(world, shop, source):
    before = exported(world, skill_id := adopt(world, shop, source))
    assert "already holds" in world.error("instructions", "adopt", source / "SKILL.md", cwd=shop)
    write(source / "notes.md", "Tag last.\n")
    (source / "scripts/cut.sh").unlink()
    assert exported(world, adopt(world, shop, source)) == {"notes.md": "Tag last.\n"}
    world.run("undo")
    assert exported(world, skill_id) == before


def test_a_binary_file_is_named_where_it_lies_and_links_and_hidden_files_are_not_read(world, shop, source):
    write(source / "logo.png", b"\x89PNG\0")
    write(source / ".env", "A=1")
    (source / "diary.md").symlink_to(write(world.home / "diary.md", "private"))
    skill_id = adopt(world, shop, source)
    resources = ["~/.claude/skills/release/logo.png", "notes.md", "scripts/cut.sh"]
    assert world.json("skills", "show", skill_id)["resources"] == resources
    assert sorted(exported(world, skill_id)) == resources[1:]


def test_a_folder_with_too_many_files_is_refused(world, shop, source):
    for number in range(99):
        write(source / f"{number}.md", "x")
    assert "more than 100" in world.error("instructions", "adopt", source / "SKILL.md", cwd=shop)
    assert world.json("skills", "list", cwd=shop) == []


def test_an_export_does_not_follow_a_link_out_of_the_skills_folder(world, shop, source):
    (world.root / "out/release").mkdir(parents=True)
    (world.root / "out/release/references").symlink_to(shop)
    assert "leads out" in world.error("skills", "export", adopt(world, shop, source), world.root / "out")
    assert not (shop / "notes.md").exists()


def test_two_resources_of_one_name_are_both_exported(world, shop, source):
    write(shop / "api/run.sh", "api")
    write(shop / "web/run.sh", "web")
    text = "# release\n## When\nAlways.\n## Steps\n- go\n## Resources\n- api/run.sh\n- web/run.sh"
    world.run("skills", "edit", skill_id := adopt(world, shop, source), "--text", text)
    assert exported(world, skill_id) == {"run.sh": "api", "web/run.sh": "web"}


def test_a_skill_is_not_installed_over_the_file_that_it_was_adopted_from(world, store, shop):
    original = write(shop / ".claude/skills/release/SKILL.md", SKILL)
    world.run("connect", "claude", "--yes")
    skill_id = adopt(world, shop, original.parent)
    assert install_skills(store) == []
    world.run("skills", "reject", skill_id)
    assert original.read_text() == SKILL


def test_an_agent_that_reads_the_skill_is_told_which_files_are_its_own(world, shop, source):
    adopt(world, shop, source)
    with closing(Toolbox(shop, "codex", "mcp")) as toolbox:
        answer = toolbox.call("read", {"kind": "skill", "name": "release"})["content"][0]["text"]
    assert "references/scripts/cut.sh" in answer


def test_a_revert_brings_back_that_versions_files_and_an_edit_keeps_those_in_force(world, shop, source):
    before = exported(world, skill_id := adopt(world, shop, source))
    write(source / "SKILL.md", SKILL.replace("Cuts", "Ships"))
    write(source / "notes.md", "Tag last.\n")
    adopt(world, shop, source)
    world.run("assets", "revert", f"skill:{skill_id}", 1)
    assert exported(world, skill_id) == before
    for _ in range(2):
        world.run("undo")
    world.run("skills", "edit", skill_id, "--text", world.run("skills", "show", skill_id).replace("Cuts", "Makes"))
    assert exported(world, skill_id) == before
