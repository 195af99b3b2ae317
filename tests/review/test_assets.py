import time

import pytest

from memtui.review import skills
from memtui.sources.projects import project_at
from tests.review.conftest import CENTS, PNPM
from tests.support.hooks import Agent
from tests.support.people import RELEASE


def test_all_four_kinds_of_asset_have_an_owner_a_version_a_status_a_use_and_bindings(world, shop, store, rules):
    (shop / "README.md").write_text("# Shop\n")
    (shop / "cart.py").write_text("def total(): ...\n")
    skills.approve(store, store.skills.add(project_at(store, shop).id, RELEASE))
    for command in ("code index", "wiki index", "loadouts create docs wiki", "loadouts bind docs --role scout"):
        world.run(*command.split(), cwd=shop)
    Agent(shop).start(), Agent(shop, "two").start()
    found = {asset["key"]: asset for asset in world.json("assets", "list", cwd=shop)}
    assert {key: (a["status"], a["uses"], a["bindings"]["role:scout"]) for key, a in found.items()} == {
        **{f"memory:{number}": ("approved", 2, 0) for number in rules.values()},
        "skill:1": ("approved", 2, 0),
        "wiki:README.md": ("indexed", 0, 5),
        "code": ("indexed", 0, 0),
    }
    assert {(asset["owner"], asset["visibility"]) for asset in found.values()} == {(None, "private")}
    assert found["skill:1"]["last_used"] == pytest.approx(time.time(), abs=600)
    assert [asset["title"] for asset in world.json("assets", "list", "is:fact", "CENTS", cwd=shop)] == [CENTS]


def test_a_memory_goes_back_to_an_earlier_version_and_stays_approved(world, shop, rules):
    world.run("edit", rules[PNPM], "--text", "Use bun.", "--scope", "global")
    assert f"-{PNPM}\n+Use bun." in world.run("assets", "show", rules[PNPM])
    world.run("assets", "revert", rules[PNPM], 1)
    memory = world.json("show", rules[PNPM])
    assert [memory[name] for name in ("text", "scope", "status", "version")] == [PNPM, "project", "approved", 3]
    assert memory["versions"][-1]["change"] == "Reverted to v1"
    assert "already says" in world.error("assets", "revert", rules[PNPM], 1)
    assert "no version 9" in world.error("assets", "revert", rules[PNPM], 9)
    world.run("undo")
    assert world.json("show", rules[PNPM])["text"] == "Use bun."


def test_a_skill_goes_back_too(world, shop, store):
    skill = skills.approve(store, store.skills.add(project_at(store, shop).id, RELEASE))
    skills.edit(store, skill.id, skills.as_text(RELEASE).replace("make dist", "make wheel"))
    world.run("assets", "revert", f"skill:{skill.id}", 1)
    assert store.skills.get(skill.id).procedure == RELEASE


def test_a_page_shows_its_last_changes_and_is_never_rewritten(world, shop):
    for number in range(8):
        (shop / "README.md").write_text(f"# Shop\n\n{'AssetVersion ' * number}{number}\n")
        world.run("wiki", "index", cwd=shop)
    shown = world.json("assets", "show", "wiki:README.md", cwd=shop)
    assert [version["number"] for version in shown["versions"]] == [3, 4, 5, 6, 7, 8]
    assert "with git" in world.error("assets", "revert", "wiki:README.md", 7, cwd=shop)


@pytest.mark.parametrize("briefed", [True, False])
def test_did_it_work_tells_whether_the_user_had_to_say_it_again_and_whether_that_agent_had_it(
    world, shop, models, briefed
):
    world.claude(shop).user("From now on always use pnpm in this repo, never npm.")
    world.run("sync")
    [memory] = world.json("approve", world.memories()[0]["id"])

    def effect():
        return world.json("assets", "show", memory["id"])["effect"]

    assert effect()["worked"] is None
    later = world.claude(shop, days_ago=-0.001)
    Agent(shop, later.id if briefed else "another").start()
    assert (effect()["worked"], effect()["times_given"]) == (None, 1)
    later.user("I told you: always use pnpm in this repo, never npm.")
    world.run("sync")
    assert effect()["worked"] is False
    assert [repeat["agent_had_it"] for repeat in effect()["repeats"]] == [briefed]
    assert len(world.json("assets", "list", "is:repeated", cwd=shop)) == 1


def test_an_export_counts_as_a_use_but_a_file_that_is_current_does_not_again(world, shop, rules):
    for options in ([], ["--format", "agents"], ["--format", "agents"]):
        world.run("export", *options, cwd=shop)
    assert {asset["uses"] for asset in world.json("assets", "list", cwd=shop)} == {2}
