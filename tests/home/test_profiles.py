import json
import subprocess

from memtui.maintenance import retraction
from memtui.review import skills
from memtui.sources.projects import project_at
from tests.support.hooks import Agent
from tests.support.people import RELEASE
from tests.support.traces import traces_of
from tests.support.world import MEMTUI, wait_until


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


def test_a_backup_neither_replaces_nor_is_restored_into_another_profiles_unasked(world, shop):
    world.run("profiles", "claim", "work", shop)
    world.run("add", "Use tabs.", cwd=shop)
    world.run("backup", backup := world.root / "backup", cwd=shop)
    assert "the profile work" in world.error("backup", backup)
    assert "the profile work" in world.error("restore", backup, "--yes")
    assert texts(world) == []
    world.run("restore", backup, "--yes", cwd=shop)
    world.run("--profile", "default", "restore", backup, "--yes")
    assert texts(world) == ["Use tabs."]


def test_each_profile_has_its_own_key_and_its_own_token(world):
    for command in (["key", "show"], ["serve", "--show-token"]):
        assert world.run(*command) == world.run(*command) != world.run("--profile", "work", *command)


def test_a_profile_stops_writing_into_a_folder_that_another_has_claimed(world, shop, store):
    skills.approve(store, store.skills.add(project_at(store, shop).id, RELEASE))
    world.run("export", "--format", "claude", "--keep-current", cwd=shop)
    world.run("connect", "codex", "--yes")
    assert list(shop.rglob("SKILL.md"))
    world.run("profiles", "claim", "work", shop)
    world.run("add", "My diary is in French.", "--global")
    retraction.rewrite(store)
    assert "diary" not in (shop / "CLAUDE.md").read_text()
    assert not list(shop.rglob("SKILL.md"))


def test_a_running_sidecar_follows_a_new_claim(world, shop):
    log, blog = world.claude(shop).user("before the claim"), world.claude(world.project("blog")).user("hello")
    with world.sidecar():
        wait_until(lambda: len(world.json("sessions", "--all-projects")) == 2)
        world.run("profiles", "claim", "work", shop)
        log.user("about the quokka")
        for word in ("walrus", "narwhal"):
            blog.user(f"about the {word}")
            wait_until(lambda word=word: world.stored(word))
    assert traces_of(world, "quokka") == set()


def test_a_log_from_another_system_is_not_claimed_by_the_folder_that_memtui_runs_in(world, shop):
    world.run("profiles", "claim", "work", shop)
    world.claude("C:\\Users\\dev\\diary").user("hello")
    for folder, count in ((shop, 0), (world.home, 1)):
        world.run("sync", "--logs-only", cwd=folder)
        assert len(world.json("sessions", "--all-projects", cwd=folder)) == count


def test_in_a_deleted_folder_no_profile_is_guessed(world, monkeypatch):
    (gone := world.home / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    done = subprocess.run([*MEMTUI, "add", "Use tabs.", "--global"], capture_output=True, text=True, check=False)
    assert "has been deleted" in done.stderr
    assert not world.data.exists()
