from contextlib import suppress

import keyring.backends.fail
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.errors import MemtuiError
from memtui.sharing.teams import layout, repository
from tests.support.people import Person, Remote


def test_members_are_listed_added_and_removed_at_a_sync(world, remote, rule, lead, dev):
    newcomer, head = Person(world, "ops"), remote.head()
    lead.run("team", "add", "ops", newcomer.run("key", "show"))
    lead.run("share", lead.add("Rotate the pager weekly."), "--with", "ops")
    lead.run("team", "remove", "dev")
    assert remote.head() == head
    lead.sync()
    newcomer.run("team", "join", remote.path, "--as", "ops")
    assert newcomer.texts() == ["Rotate the pager weekly.", "Use pnpm, never npm."]
    assert [member["name"] for member in newcomer.json("team", "members")] == ["lead", "ops", "qa"]
    assert "no longer a member" in dev.error("team", "sync")
    assert dev.texts("approved") == ["Use pnpm, never npm."]


def test_leaving_withdraws_ones_items_which_another_member_can_then_take_over(remote, rule, lead, dev, qa):
    lead.run("team", "leave")
    assert lead.sync()["left"]
    assert lead.json("team", "list") == []
    assert not any("lead" in path for path in remote.files())
    assert dev.sync()["withdrawn"] == 1
    dev.run("share", rule[dev])
    assert dev.sync()["sent"] == 1
    assert dev.incoming() == []


def test_an_item_for_a_project_that_the_member_lacks_waits_visibly(remote, lead, dev, qa):
    lead.run("share", lead.add("Keep the api small.", cwd=lead.project("api")))
    lead.sync()
    for person in (dev, qa):
        assert person.sync()["new"] == 0
        assert [incoming_item["title"] for incoming_item in person.incoming()] == ["1 item for api"]
    dev.sync(cwd=(namesake := dev.project("api")))
    qa.run("incoming", "accept", qa.incoming()[0]["id"], cwd=(chosen := qa.project("backend")))
    qa.sync()
    assert len(dev.json("list", cwd=namesake)) == len(qa.json("list", cwd=chosen)) == 1
    assert dev.incoming() == qa.incoming() == dev.json("list") == []


def test_a_push_that_somebody_else_got_ahead_of_is_made_again(remote, lead, dev, qa, monkeypatch):
    lead.run("share", lead.add("Answer briefly."))
    dev.run("share", dev.add("Write tests first."))
    push = repository.Clone.push

    def overtaken(*arguments):
        monkeypatch.setattr(repository.Clone, "push", push)
        dev.sync()
        push(*arguments)

    monkeypatch.setattr(repository.Clone, "push", overtaken)
    assert (synced := lead.sync())["sent"] == synced["new"] == 1
    assert qa.sync()["new"] == 2


@pytest.mark.parametrize(
    ("hook", "reason"),
    [("echo; echo closed today >&2; exit 1", "closed today"), ("sleep 600", "no answer"), ("", "Cannot reach")],
)
def test_a_remote_that_refuses_hangs_or_is_gone_loses_nothing(remote, lead, dev, monkeypatch, hook, reason):
    lead.run("share", lead.add("Answer briefly."))
    (script := remote.path / "hooks" / "pre-receive").write_text(f"#!/bin/sh\n{hook}\n")
    script.chmod(0o700)
    moved = remote.path if hook else remote.path.rename(remote.path.with_name("moved"))
    with monkeypatch.context() as patch:
        patch.setattr(repository, "PATIENCE", 3 if "sleep" in hook else 120)
        assert reason in lead.error("team", "sync")
    assert reason in lead.run("team", "list")
    moved.rename(remote.path)
    script.unlink()
    assert lead.sync()["sent"] == dev.sync()["new"] == 1


@pytest.mark.parametrize("damage", ["cut", "link", "linked folder", "member", "team"])
def test_a_damaged_file_spoils_only_itself_and_its_author_mends_it(world, remote, rule, lead, dev, qa, damage):
    qa.run("share", qa.add("Write tests first."))
    qa.sync()
    (outside := world.root / "outside").mkdir()
    with remote.by_hand() as checkout:
        [pack] = checkout.glob("packs/lead/*")
        if "link" in damage:
            pack.unlink()
            if "folder" in damage:
                (pack := pack.parent).rmdir()
            pack.symlink_to(outside)
        else:
            path = {"cut": pack, "member": checkout / "members/lead.toml", "team": checkout / "memtui-team.toml"}
            path[damage].write_text(path[damage].read_text()[:-9])
    synced = dev.sync()
    assert (synced["new"], synced["withdrawn"], len(synced["problems"])) == (1, 0, damage != "team")
    lead.sync()
    assert dev.sync()["problems"] == dev.incoming() == list(outside.iterdir()) == []


def test_a_team_is_not_made_in_a_repository_with_other_files_or_from_a_bad_address(world, remote, lead):
    (lead.shop / "a.py").touch()
    lead.git(lead.shop, "add", ".")
    lead.git(lead.shop, "commit", "-m", "Start")
    other = Person(world, "other")
    for address, reason in (
        (lead.shop, "holds other files"),
        (remote.path, "a team's already"),
        ("--version", "not a git address"),
        (f"file://me:secret@{remote.path}", "holds a password"),
    ):
        assert reason in other.error("team", "create", "--as", "me", "--", "new", address)
    assert "holds no memtui team" in other.error("team", "join", lead.shop, "--as", "me")
    assert "cannot be a name" in other.error("team", "join", remote.path, "--as", "../me")
    assert "with another key" in other.error("team", "join", remote.path, "--as", "dev")
    assert other.json("team", "list") == []


def test_with_no_keyring_a_passphrase_is_needed_only_for_what_is_encrypted(world, lead, dev, monkeypatch):
    remote, dev.keyring = Remote(world), keyring.backends.fail.Keyring()
    lead.run("team", "create", "core", remote.path, "--as", "lead")
    assert "MEMTUI_PASSPHRASE" in dev.error("team", "join", remote.path, "--as", "dev")
    monkeypatch.setenv("MEMTUI_PASSPHRASE", "correct horse")
    dev.run("team", "join", remote.path, "--as", "dev")
    monkeypatch.delenv("MEMTUI_PASSPHRASE")
    dev.sync()
    lead.sync()
    lead.run("share", lead.add("Answer briefly."), "--with", "dev")
    lead.sync()
    assert "Your key is locked" in dev.error("team", "sync")
    monkeypatch.setenv("MEMTUI_PASSPHRASE", "correct horse")
    assert dev.sync()["new"] == 1


def test_a_member_who_comes_back_under_another_name_can_share_again(remote, rule, lead, dev):
    lead.run("team", "leave")
    lead.sync()
    lead.run("team", "join", remote.path, "--as", "boss")
    lead.run("edit", rule[lead], "--text", "Use bun.")
    assert lead.run("share", rule[lead], "--with", "dev", "qa") == "memory:1  only you, dev, qa in core\n"
    lead.sync()
    dev.sync()
    assert [memory["sharing"]["owner"] for memory in dev.memories()] == ["boss"]


@given(st.text(st.characters() | st.sampled_from(list("-:/@~ \n\udc80"))))
def test_whatever_is_typed_as_an_address_or_a_key_is_refused_or_harmless(typed):
    with pytest.raises(MemtuiError, match="not a public age key"):
        layout.checked_key(typed)
    with suppress(MemtuiError):
        address = repository.address(typed)
        assert address.isprintable()
        assert not address.startswith("-")
