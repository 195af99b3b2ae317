import pytest


@pytest.fixture
def client(world):
    folder = world.project("client")
    world.run("config", "set", "watch.exclude_projects", folder)
    return folder


def test_a_session_is_not_stored_while_it_is_in_an_excluded_project(world, shop, client):
    log = world.claude(shop).user("before the detour")
    log.user("the Zanzibarco merger", cwd=str(client)).user("back in the shop")
    world.run("sync", "--logs-only")
    assert [world.stored(text) for text in ("detour", "Zanzibarco", "back in the shop")] == [True, False, True]


def test_codex_stays_out_of_an_excluded_project_from_one_sync_to_the_next(world, shop, client):
    log = world.codex(shop).user("before the detour")
    log.line("turn_context", {"cwd": str(client), "turn_id": "second"})
    world.run("sync", "--logs-only")
    log.agent("the Zanzibarco merger")
    world.run("sync", "--logs-only")
    assert (world.stored("detour"), world.stored("Zanzibarco")) == (True, False)


@pytest.mark.parametrize("command", ["cat {}/deal.txt", "cd ../client && cat deal.txt", "git -C ~/code/client log"])
def test_a_call_that_reaches_into_an_excluded_project_is_left_out(world, shop, client, command):
    log = world.claude(shop).user("look").shell(command.format(client), "Zanzibarco").shell("cat /etc/motd", "Welcome")
    log.tool("Read", {"file_path": f"{client}/deal.txt"}, "Zanzibarco")
    world.run("sync", "--logs-only")
    assert (world.stored("Welcome"), world.stored("Zanzibarco")) == (True, False)


def test_lifting_an_exclusion_brings_in_the_turns_that_were_left_out(world, shop, client):
    world.claude(shop).user("hello").user("the Zanzibarco merger", cwd=str(client))
    world.run("sync", "--logs-only")
    world.settings("")
    world.run("sync", "--logs-only")
    assert world.stored("Zanzibarco")


def test_an_exclusion_may_be_typed_in_another_letter_case(world, shop):
    world.run("config", "set", "watch.exclude_projects", shop.with_name("SHOP"))
    world.claude(shop).user("the Zanzibarco merger")
    world.run("sync", "--logs-only")
    assert not world.stored("Zanzibarco")
