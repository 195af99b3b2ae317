import json

from tests.support.hooks import Agent


def texts(world, *options, **where):
    return [memory["text"] for memory in json.loads(world.run(*options, "list", "--all-projects", "--json", **where))]


def test_a_named_profile_is_a_store_of_its_own(world, shop, monkeypatch):
    assert "is new" in world.attempt("--profile", "work", "add", "Use tabs.", "--global").stderr
    world.run("add", "Use spaces.", "--global")
    assert (texts(world), texts(world, "--profile", "work")) == (["Use spaces."], ["Use tabs."])
    monkeypatch.setenv("MEMTUI_PROFILE", "work")
    assert "tabs" in Agent(shop).start()
    assert texts(world, "--profile", "default") == ["Use spaces."]


def test_a_claimed_folder_and_its_worktrees_choose_their_profile_for_logs_commands_and_hooks(world, shop):
    blog, tree = world.project("shop-blog"), world.home / "elsewhere"
    world.git(shop, "commit", "--allow-empty", "-m", "first")
    world.git(shop, "worktree", "add", tree)
    world.run("profiles", "claim", "work", shop)
    for folder in (shop, tree, blog):
        world.claude(folder).user(f"hello from {folder.name}")
    for folder, text in ((shop, "Use tabs."), (blog, "Use spaces.")):
        world.run("sync", "--logs-only", cwd=folder)
        world.run("add", text, "--global", cwd=folder)

    def read_in(folder):
        return sorted(each["first_prompt"] for each in world.json("sessions", "--all-projects", cwd=folder))

    assert read_in(shop) == ["hello from elsewhere", "hello from shop"]
    assert read_in(blog) == ["hello from shop-blog"]
    assert ["tabs" in Agent(folder).start() for folder in (tree, blog)] == [True, False]
    world.run("profiles", "release", shop)
    world.run("sync", "--logs-only")
    assert len(read_in(shop)) == 3


def test_a_list_of_folders_as_windows_saves_it_is_read(world, shop):
    world.run("profiles", "claim", "work", world.home)
    (world.data / "profiles/work/folders").write_bytes(b"\xef\xbb\xbf\r\n~/code/shop/\r\n\r\n")
    assert [each["name"] for each in world.json("profiles", "list", cwd=shop) if each["in_use"]] == ["work"]


def test_a_name_cannot_lead_out_of_the_home_and_a_folder_has_one_profile(world, shop):
    assert "no profile's name" in world.error("--profile", "../x", "status")
    assert "cannot be given" in world.error("profiles", "claim", "../x", shop)
    world.run("profiles", "claim", "work", shop)
    assert "belongs to work" in world.error("profiles", "claim", "play", shop)
