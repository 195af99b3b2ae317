import pytest


@pytest.mark.parametrize(
    "command",
    ["sessions", "skills list", "scenarios", "dossiers", "instructions", "code calls", "wiki list", "wiki folders"],
)
def test_an_empty_listing_says_so_and_gives_a_script_no_line(world, shop, command):
    result = world.attempt(*command.split(), cwd=shop)
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert world.json(*command.split(), cwd=shop) == []


def test_no_projects_yet_says_what_to_do(world):
    assert "memtui sync" in world.attempt("projects").stderr


def test_a_session_id_that_is_not_text_is_an_ordinary_mistake(world):
    assert "No session" in world.error("skills", "learn", "a\udcff")


def test_an_empty_new_name_is_refused_rather_than_ignored(world, shop):
    world.run("add", "Use pnpm.", cwd=shop)
    assert "empty" in world.error("scenarios", "Other", "--rename", "", cwd=shop)
