import itertools

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.people import Person, Remote

RULE = "Use pnpm, never npm."


def settle(remote, *people):
    """Sync until a whole round changes nothing."""
    for _ in range(5):
        head = remote.head()
        for person in people:
            person.sync()
        if remote.head() == head:
            return
    raise AssertionError("they never stop writing")


def test_a_teammates_change_waits_for_review(rule, lead, dev):
    lead.run("edit", rule[lead], "--text", "Use bun.")
    lead.sync()
    assert dev.sync()["changed"] == 1
    assert (dev.texts(), dev.texts("approved"), dev.incoming()) == (["Use bun."], [RULE], [])
    assert dev.memories()[0]["sharing"]["source"] == "lead in the team core"
    dev.approve_all()
    assert dev.texts("approved") == ["Use bun."]


def test_a_readers_edit_reaches_everyone_and_the_owner_stays_the_owner(remote, rule, lead, dev, qa):
    dev.run("edit", rule[dev], "--text", "Use bun.")
    settle(remote, dev, lead, qa)
    lead.approve_all()
    qa.approve_all()
    settle(remote, lead, dev, qa)
    assert [(p.texts(), p.texts("approved")) for p in (lead, dev, qa)] == [([], ["Use bun."])] * 3
    assert [p.json("team", "shared")[0]["owner"] for p in (lead, dev)] == ["", "lead"]
    assert not any(path.startswith("packs/dev") for path in remote.files())


def test_an_edit_that_the_owner_rejects_is_answered_with_the_owners_text(remote, rule, lead, dev, qa):
    dev.run("edit", rule[dev], "--text", "Use bun.")
    settle(remote, dev, lead, qa)
    lead.run("reject", lead.memories()[0]["id"])
    settle(remote, lead, dev, qa)
    assert (lead.texts(), dev.texts(), qa.texts()) == ([], [RULE], [])
    assert dev.texts("approved") == ["Use bun."]


def test_concurrent_edits_are_a_conflict_with_both_texts(remote, rule, lead, dev, qa):
    lead.run("edit", rule[lead], "--text", "Use yarn.")
    dev.run("edit", rule[dev], "--text", "Use bun.")
    settle(remote, lead, dev, qa)
    for person in (lead, dev, qa):
        incoming_item = person.incoming()[0]
        assert incoming_item["topic"] == "conflict"
        assert sorted(side["text"].split("\n")[0] for side in incoming_item["sides"]) == ["Use bun.", "Use yarn."]
    assert "Conflicts with yours: Use yarn." in lead.run("show", lead.memories()[0]["id"])
    lead.run("incoming", "accept", lead.incoming()[0]["id"])
    settle(remote, lead, dev, qa)
    assert lead.incoming() == dev.incoming() == qa.incoming() == []
    assert (lead.texts("approved"), dev.texts("approved"), qa.texts()) == (["Use bun."],) * 3


def test_two_edits_of_a_skill_come_up_one_after_the_other(remote, lead, dev, qa):
    lead.run("share", f"skill:{lead.add_skill()}")
    settle(remote, lead, dev, qa)
    for person in (dev, qa):
        person.run("skills", "approve", 1)
        person.run("skills", "edit", 1, "--text", person.run("skills", "show", 1).replace("dist", person.name))
    settle(remote, dev, qa, lead)
    assert [incoming_item["topic"] for incoming_item in lead.incoming()] == ["conflict"] * 2
    assert lead.json("skills", "show", 1)["steps"][0] == "make dist"
    lead.run("incoming", "accept", lead.incoming()[1]["id"])
    skill = lead.json("skills", "show", 1)
    assert (skill["steps"][0], skill["proposal"]["steps"][0]) == ("make qa", "make dev")
    lead.run("skills", "reject", 1)
    settle(remote, lead, dev, qa)
    assert dev.json("skills", "show", 1)["proposal"]["steps"][0] == "make qa"
    assert qa.json("skills", "show", 1)["proposal"] is None


def test_a_withdrawal_waits_for_review_and_sharing_again_brings_it_back(remote, rule, lead, dev, qa):
    lead.run("unshare", rule[lead])
    settle(remote, lead, dev, qa)
    assert not any(path.endswith(".mempack") for path in remote.files())
    assert "pnpm" in dev.run("export")
    dev.run("incoming", "accept", dev.incoming()[0]["id"])
    qa.run("incoming", "decline", qa.incoming()[0]["id"])
    settle(remote, dev, qa)
    assert (dev.texts("approved"), qa.texts("approved"), dev.incoming(), qa.incoming()) == ([], [RULE], [], [])
    lead.run("share", rule[lead])
    settle(remote, lead, dev, qa)
    assert (dev.texts(), qa.texts()) == ([RULE], [])


def test_a_forgotten_item_is_withdrawn_and_never_comes_back(remote, rule, lead, dev, qa):
    for person, sentence in ((dev, "only they can withdraw it"), (lead, "until the next `memtui team sync`")):
        copy = " ".join(person.attempt("forget", rule[person], "--yes").output.split())
        assert sentence in copy
        assert str(remote.path) in copy
        qa.run("edit", rule[qa], "--text", f"Use pnpm, says {person.name}.")
        settle(remote, qa, dev, lead)
        assert person.json("list") == []
    assert not any(path.endswith(".mempack") for path in remote.files())
    assert not dev.stored("pnpm")
    assert not list(dev.data.glob("*/objects"))


def test_undoing_the_adding_of_a_shared_memory_withdraws_it(remote, rule, lead):
    lead.run("undo")
    lead.run("undo")
    assert lead.sync()["taken_back"] == 1
    assert lead.json("list") == []


def test_a_shared_page_becomes_a_read_only_page_of_the_wiki(remote, lead, dev):
    (page := lead.shop / "rota.md").write_text("# Rota\n\nCall payments.")
    lead.run("wiki", "index")
    lead.run("share", "wiki:Rota")
    for words, before in (("payments", "No page"), ("billing", "payments")):
        page.write_text(f"# Rota\n\nCall {words}.")
        settle(remote, lead, dev)
        assert before in dev.attempt("wiki", "show", "Rota").output
        dev.run("incoming", "accept", dev.incoming()[0]["id"])
        assert words in dev.run("wiki", "show", "Rota")
    assert [path.stat().st_mode & 0o222 for path in dev.data.rglob("rota.md")] == [0]
    assert "is lead's" in dev.error("share", "wiki:Rota")
    assert "rebuilt from the repository" in lead.error("share", "code")
    page.unlink()
    assert "no page rota.md" in lead.sync()["problems"][0]
    lead.run("unshare", "wiki:rota.md")
    settle(remote, lead, dev)
    dev.run("incoming", "accept", dev.incoming()[0]["id"])
    assert dev.json("wiki", "list") == []


def test_a_second_machine_gets_the_users_items_and_follows_a_withdrawal(world, remote, rule, lead):
    laptop = Person(world, "laptop")
    laptop.run("key", "import", "-", stdin=lead.run("key", "export"))
    laptop.run("team", "join", remote.path, "--as", "lead")
    settle(remote, laptop, lead)
    laptop.run("edit", *laptop.approve_all(), "--text", "Use bun.")
    lead.run("edit", rule[lead], "--text", "Use yarn.")
    settle(remote, laptop, lead)
    assert [person.incoming()[0]["topic"] for person in (laptop, lead)] == ["conflict"] * 2
    lead.run("unshare", rule[lead])
    settle(remote, lead, laptop)
    assert not any(path.endswith(".mempack") for path in remote.files())


numbers = itertools.count()


@settings(max_examples=3)
@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from(["edit", "edit", "approve", "reject"])), min_size=4))
def test_whatever_members_do_a_sync_changes_nothing_approved_and_the_team_can_agree(world, acts):
    room = Person(world, f"room{next(numbers)}")
    remote, people = Remote(room), [Person(room, name) for name in ("lead", "dev", "qa")]
    people[0].run("team", "create", "core", remote.path, "--as", "lead")
    people[0].run("share", people[0].add(RULE))
    people[0].sync()
    for person in people[1:]:
        person.run("team", "join", remote.path, "--as", person.name)
        person.approve_all()
    for step, (who, act) in enumerate(acts[:12]):
        person = people[who]
        if act == "edit":
            person.run("edit", person.memories("approved")[0]["id"], "--text", f"Rule {step}.")
        elif waiting := person.memories():
            person.run(act, waiting[0]["id"])
        before = person.texts("approved")
        person.sync()
        assert person.texts("approved") == before
        assert len(before) == 1
    for person in people:
        settle(remote, *people)
        if person is people[0]:
            for memory in person.memories():
                person.run("reject", memory["id"])
            person.run("edit", person.memories("approved")[0]["id"], "--text", "The last word.")
        else:
            assert (person.texts(), person.incoming()) == (["The last word."], [])
            person.approve_all()
