import pytest

from memtui.deliver import formats
from tests.distill.skills.test_skills import deploy, listed
from tests.support.instructions import write
from tests.support.traces import traces_of

SKILL = "---\nname: release\ndescription: Cuts a release of the shop.\n---\n1. Run `cut.sh` and wait for it.\n"


@pytest.fixture
def learned(world, shop):
    deploy(world, shop, "a1f", 9)
    deploy(world, shop, "b2e", 8)
    [skill] = listed(world, shop)
    return skill["id"]


@pytest.fixture
def adopted(world, shop):
    write(world.home / ".claude/skills/release/SKILL.md", SKILL)
    write(world.home / ".claude/skills/release/cut.sh", "echo Don't tell Zanzibarco about it\n")
    return world.json("instructions", "adopt", world.home / ".claude/skills/release/SKILL.md", cwd=shop)[0]["id"]


def test_a_forgotten_skill_is_drafted_again_only_from_new_runs(world, shop, learned):
    world.run("skills", "approve", learned)
    for days_ago in (7, 6):  # these are runs of it, but no evidence for it
        log = world.claude(shop, days_ago=days_ago).user("deploy the api once more")
        log.shell("docker build -t api:c .").shell("docker push api:c").shell("./ops/roll.sh --tag=c")
    world.run("sync")
    assert any("quoted turns" in line for line in world.json("forget", f"skill:{learned}", "--yes")["stays"])
    world.claude(shop).user("list the files").shell("make docs")
    assert listed(world, shop) == []
    deploy(world, shop, "d4c", 2)
    deploy(world, shop, "e5d", 1)
    assert len(listed(world, shop)) == 1


def test_a_skills_evidence_can_go_with_it(world, learned):
    world.run("forget", f"skill:{learned}", "--with-evidence", "--yes")
    assert traces_of(world, "roll.sh") == set()


def test_a_skill_goes_with_its_files_its_installed_folder_and_its_place_in_loadouts(world, shop, adopted):
    world.run("loadouts", "create", "builder", f"skill:{adopted}", cwd=shop)
    world.run("connect", "codex", "--yes")
    world.run("skills", "export", adopted, world.root / "out")
    assert list(shop.rglob("cut.sh"))
    stays = world.json("forget", f"skill:{adopted}", "--yes")["stays"]
    assert traces_of(world, "Zanzibarco") == traces_of(world, f"skill:{adopted}") == set()
    assert not list(shop.rglob("cut.sh"))
    assert f"The Skill file {world.root}/out/release/references/cut.sh." in stays
    assert not any(str(shop) in line for line in stays)


def test_a_skill_whose_own_file_repeats_a_memory_is_named(world, shop, adopted):
    memory = world.json("add", "Don't tell Zanzibarco about it.", cwd=shop)["id"]
    assert "The Skill release (approved), which may repeat it." in world.json("forget", memory, "--dry-run")["stays"]


@pytest.mark.parametrize("name", ["skill:9", "9", "wiki:README.md", "skill:", "1" * 30])
def test_one_wrong_name_forgets_nothing(world, shop, adopted, name):
    assert "no " in world.error("forget", f"skill:{adopted}", name, "--yes")
    assert len(world.json("skills", "list", cwd=shop)) == 1


def test_agents_files_are_rewritten_by_the_sync_after_an_interruption(world, shop, adopted, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    world.run("add", "Call the client Zanzibarco.", cwd=shop)
    world.run("export", "--format", "claude", "--keep-current", cwd=shop)
    world.run("connect", "codex", "--yes")
    with monkeypatch.context() as patch:
        patch.setattr(formats, "refresh_kept", interrupt)
        world.error("forget", "--project", world.json("projects")[0]["id"], "--yes")
    assert "Zanzibarco" in (shop / "CLAUDE.md").read_text()
    world.run("sync")
    assert "Zanzibarco" not in (shop / "CLAUDE.md").read_text()
    assert not list(shop.rglob("cut.sh"))


def test_an_installed_skill_is_no_wiki_page_and_leaves_the_code_index_too(world, shop):
    folder = world.home / ".claude/skills/release"
    write(folder / "SKILL.md", SKILL.replace("the shop", "Zanzibarco"))
    write(folder / "notes.md", "# Notes\n\nZanzibarco wants it on Fridays.\n")
    write(folder / "cut.py", "def ship_to_zanzibarco():\n    pass\n")
    skill_id = world.json("instructions", "adopt", folder / "SKILL.md", cwd=shop)[0]["id"]
    for command in (["connect", "codex", "--yes"], ["wiki", "index"], ["code", "index"]):
        world.run(*command, cwd=shop)
    assert traces_of(world, "Zanzibarco") >= {"code_symbols.name"}
    assert world.json("wiki", "list", cwd=shop) == []
    world.run("forget", f"skill:{skill_id}", "--yes")
    assert traces_of(world, "Zanzibarco") == set()
