"""Where teams and packs meet forgetting, restoring, undoing and merging."""

import shutil

import pytest

from memtui.core import locations
from memtui.home import maintenance_lock
from memtui.sharing.teams import syncing
from tests.support.people import Person
from tests.support.traces import traces_of

WORD = "Zanzibarco"


@pytest.fixture
def page(remote, lead, dev):
    """A page of lead's that dev has approved. Returns its key there."""
    (lead.shop / "on-call.md").write_text(f"# On call\n\nAlways page {WORD} first.\n")
    lead.run("wiki", "index")
    lead.run("share", "wiki:on-call.md")
    lead.sync()
    dev.sync()
    dev.run("incoming", "accept", dev.incoming()[0]["id"])
    return dev.json("team", "shared")[0]["key"]


def project_of(person, name="shop"):
    return next(project["id"] for project in person.json("projects") if project["name"] == name)


def pages_of(person):
    return [asset["key"] for asset in person.json("assets", "list", "--all-projects") if asset["type"] == "wiki"]


def test_a_received_page_leaves_the_disk_with_its_project_and_stays_away(dev, page):
    assert pages_of(dev) == [page]
    dev.run("loadouts", "create", "docs", page)
    stays = dev.json("forget", "--project", project_of(dev), "--yes")["stays"]
    assert any("lead shares it" in line for line in stays)
    dev.sync()
    assert traces_of(dev, WORD) == traces_of(dev, "on-call") == set()


def test_received_pages_follow_a_restore(dev, page):
    dev.run("backup", backup := dev.root / "backup")
    dev.run("restore", "--empty", "--yes")
    assert not list(dev.data.rglob("on-call.md"))
    dev.run("restore", backup, "--yes")
    assert WORD in dev.run("wiki", "show", "On call")
    assert len(list(dev.data.rglob("on-call.md"))) == 1


def test_restored_elsewhere_a_page_is_there_once_and_keeps_its_place_in_loadouts(world, dev, page):
    dev.run("loadouts", "create", "docs", page)
    dev.run("loadouts", "bind", "docs", "--agent", "codex")
    dev.run("backup", backup := dev.root / "backup")
    (laptop := Person(world, "laptop")).run("restore", backup, "--yes")
    [asset] = laptop.json("assets", "list", "--all-projects")
    assert str(laptop.data) in asset["key"]
    assert asset["bindings"] == {"agent:codex": 5}


def test_a_page_leaves_the_wiki_although_its_projects_folder_is_gone(dev, page):
    shutil.rmtree(dev.shop)
    dev.run("undo", cwd=dev.home)
    assert dev.json("assets", "list", "--all-projects", cwd=dev.home) == []


def test_a_received_page_with_a_memorys_words_is_named_even_if_it_was_declined(dev, page):
    memory = dev.add(f"Always page {WORD} first.")
    assert f"The document {page[5:]}, and so its wiki page." in dev.json("forget", memory, "--dry-run")["stays"]
    for _ in range(2):
        dev.run("undo")
    dev.run("incoming", "decline", dev.incoming()[0]["id"])
    stays = dev.json("forget", dev.add(f"Always page {WORD} first."), "--dry-run")["stays"]
    assert [line for line in stays if "on-call.md" in line]


@pytest.mark.parametrize("whole_project", [False, True])
def test_forgetting_a_skill_names_the_teams_copy_and_withdraws_it(remote, lead, whole_project):
    lead.run("share", key := f"skill:{lead.add_skill()}")
    lead.sync()
    stays = lead.json("forget", *(["--project", project_of(lead)] if whole_project else [key]), "--yes")["stays"]
    assert any(str(remote.path) in line and "withdraws it" in line for line in stays)
    assert lead.sync()["taken_back"] == 1


def test_a_teammates_memory_goes_with_its_earlier_texts(lead, dev, rule):
    for text in (f"Ask {WORD} before using npm.", "Use pnpm only."):
        lead.run("edit", rule[lead], "--text", text)
        lead.sync()
        dev.sync()
        [latest] = dev.approve_all()
    dev.run("forget", rule[dev], "--yes")
    assert traces_of(dev, WORD)
    dev.run("forget", latest, "--yes")
    dev.sync()
    assert traces_of(dev, WORD) == set()


def test_forgetting_an_earlier_text_does_not_promise_a_withdrawal(lead, dev, rule):
    dev.run("edit", rule[dev], "--text", "Use pnpm only.")
    dev.sync()
    lead.sync()
    lead.approve_all()
    lead.sync()
    [line] = lead.json("forget", rule[lead], "--yes")["stays"]
    assert line.startswith("The history of")
    assert lead.sync()["taken_back"] == 0


def test_nothing_is_forgotten_or_restored_in_the_middle_of_a_sync(remote, lead, monkeypatch):
    exchange, seen = syncing._exchange, []

    def watched(*arguments):
        with pytest.raises(maintenance_lock.BusyError), maintenance_lock.maintenance_lock(patience=0):
            pass
        seen.append(locations.home())
        exchange(*arguments)

    monkeypatch.setattr(syncing, "_exchange", watched)
    lead.sync()
    assert seen == [str(lead.data)]


@pytest.mark.parametrize("narrowing", [["unshare"], ["share", "--with", "qa"]])
def test_a_restore_does_not_send_what_was_taken_back_since(remote, lead, dev, narrowing):
    lead.run("share", memory := lead.add(f"The client is {WORD}."))
    lead.run("backup", backup := lead.root / "backup")
    lead.run(narrowing[0], memory, *narrowing[1:])
    lead.run("restore", backup, "--yes")
    lead.sync()
    assert WORD.lower().encode() not in remote.everything()


def test_a_restore_does_not_bring_back_a_key_that_was_given_up(world, remote, lead):
    lead.run("backup", backup := lead.root / "backup")
    lead.run("team", "add", "dev", key := Person(world, "laptop").json("key", "show")["public_key"])
    lead.sync()
    lead.run("restore", backup, "--yes")
    assert key in lead.run("team", "members")


@pytest.mark.parametrize("act", ["share", "unshare"])
def test_what_was_shared_after_the_backup_is_named_and_can_be_kept_in_step_or_withdrawn(remote, lead, dev, act):
    memory = lead.add("Use pnpm, never npm.")
    lead.run("backup", backup := lead.root / "backup")
    lead.run("share", memory)
    lead.sync()
    lead.run("restore", backup, "--yes")
    assert f"memtui unshare memory:{memory}" in lead.sync()["problems"][0]
    lead.run(act, memory)
    lead.run("edit", memory, "--text", "Use pnpm only.")
    assert lead.sync()["problems"] == lead.sync()["problems"] == []
    dev.sync()
    assert dev.texts() == ["Use pnpm only."] * (act == "share")


def test_an_undo_gives_nothing_back_to_a_removed_member(remote, lead, qa):
    memory = lead.add(f"The client is {WORD}.")
    lead.run("share", memory, "--with", "dev", "qa")
    lead.run("unshare", memory)
    lead.run("team", "remove", "qa")
    lead.sync()
    qa.run("team", "join", remote.path, "--as", "qa")
    lead.run("undo")
    assert lead.sync()["sent"] == 1
    qa.sync()
    assert qa.texts() == []


@pytest.mark.parametrize("is_the_same", [False, True])
def test_a_merge_never_sends_the_other_projects_page_of_that_name(remote, lead, page, is_the_same):
    other = lead.project("payroll")
    text = (lead.shop / "on-call.md").read_text() if is_the_same else "# Salaries\n\nQuokka earns most.\n"
    (other / "on-call.md").write_text(text)
    lead.run("wiki", "index", cwd=other)
    lead.add("Be discreet.", cwd=other)
    lead.run("projects", "merge", project_of(lead), project_of(lead, "payroll"))
    assert lead.sync()["taken_back"] == (not is_the_same)
    assert b"quokka" not in remote.everything()


def test_a_backup_restored_on_a_new_disk_follows_a_later_withdrawal_and_names_the_memory(lead, rule):
    lead.run("backup", backup := lead.root / "backup")
    lead.run("unshare", rule[lead])
    lead.sync()
    shutil.rmtree(lead.data)
    lead.run("restore", backup, "--yes")
    synced = lead.sync()
    assert synced["sent"] == 0
    assert f"memory:{rule[lead]} was withdrawn" in synced["problems"][0]
