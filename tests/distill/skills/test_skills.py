import pytest
from hypothesis import given
from hypothesis import strategies as st
from skills_ref.validator import validate

from memtui.records import Procedure
from memtui.review import skills


def deploy(world, shop, tag, days_ago, *extra):
    log = world.claude(shop, days_ago=days_ago).user(f"deploy the api to staging, build {tag}")
    log.shell("git status && cat Dockerfile").shell("docker build .", failed=True)
    for command in (
        f"docker build -t api:{tag} .",
        f"docker push api:{tag}",
        *extra,
        f"./ops/roll.sh --tag={tag}",
        "make smoke",
    ):
        log.shell(command)
    return log


def listed(world, shop):
    world.run("sync")
    return world.json("skills", "list", cwd=shop)


@pytest.fixture
def skill(world, shop):
    deploy(world, shop, "a1f", 9)
    deploy(world, shop, "b2e", 8)
    [found] = listed(world, shop)
    return found


def test_what_worked_twice_is_drafted_with_parameters_validation_and_pitfalls(skill):
    assert (skill["name"], skill["status"]) == ("deploy-api-staging", "pending")
    assert skill["steps"] == [
        "docker build -t api:<tag> .",
        "docker push api:<tag>",
        "./ops/roll.sh --tag=<tag>",
        "make smoke",
    ]
    assert skill["validation"] == "`make smoke` passes."
    assert skill["pitfalls"][0].startswith("`docker build .` failed")
    assert skill["resources"] == ["ops/roll.sh"]
    assert "docker push" in skill["when_not"]


def test_one_run_a_routine_and_looking_around_are_no_skill(world, shop):
    deploy(world, shop, "a1f", 9)
    for _ in range(3):
        log = world.claude(shop).user("fix the rounding bug")
        for command in (
            "rg total",
            "kubectl get pods",
            "npm install",
            "npm test",
            "npm run lint",
            "git add -A",
            "git commit -m x",
            "git push",
        ):
            log.shell(command)
    assert listed(world, shop) == []


def test_the_user_can_make_a_skill_of_one_session(world, shop):
    log = deploy(world, shop, "a1f", 9)
    world.run("sync")
    world.run("skills", "learn", log.id)
    assert len(listed(world, shop)[0]["steps"]) == 4


def test_a_later_different_run_proposes_a_version_that_waits_for_approval(world, shop, skill):
    world.run("skills", "approve", skill["id"])
    deploy(world, shop, "c3d", 1, "cosign sign api")
    [waiting] = listed(world, shop)
    assert (waiting["steps"], waiting["version"]) == (skill["steps"], 1)
    assert "\n+- cosign sign api\n" in world.run("skills", "show", skill["id"])
    world.run("skills", "approve", skill["id"])
    [approved] = listed(world, shop)
    assert approved["steps"] == [*skill["steps"][:2], "cosign sign api", *skill["steps"][2:]]
    world.run("undo")
    assert listed(world, shop)[0]["version"] == 1


def test_a_rejection_and_an_edit_outrank_every_later_run(world, shop, skill):
    text = world.run("skills", "show", skill["id"]).replace("make smoke", "make verify")
    world.run("skills", "edit", skill["id"], "--text", text)
    deploy(world, shop, "c3d", 3)
    assert listed(world, shop)[0]["steps"][-1] == "make verify"
    world.run("skills", "reject", skill["id"])
    deploy(world, shop, "d4c", 2)
    assert [found["status"] for found in listed(world, shop)] == ["rejected"]


def test_an_exported_skill_is_valid_and_runs_nothing(world, shop, skill):
    (shop / "ops").mkdir()
    (shop / "ops/roll.sh").write_text("echo rolling\n")
    (world.home / "private.txt").write_text("not for export")
    assert "Approve it first" in world.error("skills", "export", skill["id"], "out")
    hostile = "# odd-one\n## When\nsee @~/.ssh/id --- then !`id` {x: [y]}\n"
    hostile += "## Steps\n- echo $1 !`id`\n  ```!\n## Resources\n- ops/roll.sh\n- ../../private.txt"
    world.run("skills", "edit", skill["id"], "--text", hostile)
    world.run("skills", "approve", skill["id"])
    world.run("skills", "export", skill["id"], "out")
    folder = world.home / "out/odd-one"
    text = (folder / "SKILL.md").read_text()
    assert validate(folder) == []
    assert not any(active in text for active in ("!`", "```!", " $1", " @~"))
    assert [path.name for path in (folder / "references").iterdir()] == ["roll.sh"]


def test_a_skill_that_the_user_wrote_is_never_overwritten(world, skill):
    world.run("skills", "approve", skill["id"])
    (folder := world.home / skill["name"]).mkdir()
    (folder / "SKILL.md").write_text("mine")
    assert "did not write" in world.error("skills", "export", skill["id"], ".")


LINE = st.text("ab <>#-*`$1.", min_size=1, max_size=12).map(lambda text: "x" + " ".join(text.split()))
LINES = st.lists(LINE | st.tuples(LINE, LINE).map("\n".join), min_size=1, max_size=3).map(tuple)


@given(st.builds(Procedure, st.just("a-name"), LINE, LINE, LINES, LINE, LINES, LINES, st.just(())), st.booleans())
def test_a_skill_reads_back_from_its_text_however_the_editor_saved_it(procedure, windows):
    text = skills.as_text(procedure)
    assert skills.from_text("\ufeff" + text.replace("\n", "\r\n") if windows else text) == procedure
