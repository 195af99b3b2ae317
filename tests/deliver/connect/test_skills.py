from dataclasses import replace

import pytest

from memtui.deliver.connect.skills import install_skills
from memtui.records import Procedure, Status
from memtui.sources.projects import project_at

RELEASE = Procedure("cut-a-release", "When releasing.", "", ("make release",), "")


@pytest.fixture
def approve(store):
    def add(folder):
        with store.transaction():
            skill = store.skills.get(store.skills.add(project_at(store, folder).id, RELEASE))
            store.skills.update(replace(skill, status=Status.APPROVED), store.changes.begin("Approved"))
        return skill.id

    return add


def installed(world):
    return sorted(str(path.parent.parent.relative_to(world.home)) for path in world.home.rglob("SKILL.md"))


def test_a_skill_is_in_its_own_project_for_as_long_as_it_is_fresh_and_the_agent_connected(world, store, shop, approve):
    skill_id = approve(shop)
    assert not install_skills(store) + installed(world)
    for name in ("claude", "cursor", "hermes"):
        world.run("connect", name, "--yes")
    assert installed(world) == ["code/shop/.claude/skills"]
    assert [each.agent for each in store.deliveries.recent(None, 9)] == ["claude-code"]
    store.skills.set_stale(skill_id, "its script is gone")
    install_skills(store)
    assert not (shop / ".claude").exists()
    store.skills.set_stale(skill_id, "")
    world.run("disconnect", "claude", "--yes")
    assert installed(world) == ["code/shop/.agents/skills"]
    world.run("disconnect", "cursor", "--yes")
    assert [path.name for path in shop.iterdir()] == [".git"]


def test_no_skill_goes_where_other_projects_would_find_it(world, store, shop, approve):
    (world.home / ".claude/skills").mkdir(parents=True)
    (shop / ".claude").symlink_to(world.home / ".claude")
    world.run("add", "A rule.", cwd=shop)
    for folder in (world.home, shop.parent, shop):
        approve(folder)
    assert "leads out of its project" in world.json("connect", "claude", "--yes")["problems"][0]
    assert not installed(world)


def test_the_users_own_skill_of_the_same_name_is_reported_and_kept(world, shop, approve):
    own = shop / ".claude/skills/cut-a-release/SKILL.md"
    own.parent.mkdir(parents=True)
    own.write_text("mine")
    approve(shop)
    assert "did not write" in world.json("connect", "claude", "--yes")["problems"][0]
    world.run("disconnect", "claude", "--yes")
    assert own.read_text() == "mine"


def test_the_users_edits_and_files_in_a_skills_folder_are_never_lost(world, store, shop, approve):
    skill_id = approve(shop)
    world.run("connect", "claude", "--yes")
    folder = shop / ".claude/skills/cut-a-release"
    edited = (folder / "SKILL.md").read_text().replace("make release", "make release SIGN=1")
    (folder / "SKILL.md").write_text(edited)
    (folder / "references").mkdir()
    (folder / "references/mine.md").write_text("mine")
    assert not install_skills(store)
    assert (folder / "SKILL.md").read_text() == edited
    text = "# cut-a-release\n## When\nWhen releasing.\n## Steps\n- make ship"
    assert "kept as SKILL.md.edited-1" in world.attempt("skills", "edit", skill_id, "--text", text).stderr
    assert "make ship" in (folder / "SKILL.md").read_text()
    world.run("disconnect", "claude", "--yes")
    left = {path.name: path.read_text() for path in folder.rglob("*") if path.is_file()}
    assert left == {"SKILL.md.edited-1": edited, "mine.md": "mine"}


def test_a_folder_that_two_agents_share_by_a_link_outlives_one_of_them(world, shop, approve):
    (shop / ".agents/skills").mkdir(parents=True)
    (shop / ".claude").mkdir()
    (shop / ".claude/skills").symlink_to("../.agents/skills")
    approve(shop)
    for command in (("connect", "claude"), ("connect", "codex"), ("disconnect", "claude")):
        world.run(*command, "--yes")
    assert (shop / ".agents/skills/cut-a-release/SKILL.md").exists()
