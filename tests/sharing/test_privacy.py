"""Three users and a bare repository: what is private or restricted reaches nobody else, by any road."""

import json
from dataclasses import replace

import pytest

from memtui.deliver.formats import Format
from memtui.deliver.tools import Toolbox, listing
from memtui.records import Link, Origin, Relation, Scope
from memtui.sharing.teams import layout
from tests.support.hooks import Agent
from tests.support.people import RELEASE, Person

WORDS = {"team": "walrus", "restricted": "quokka", "private": "narwhal"}
KINDS = ("memory", "skill", "page")
ROADS = ("pack", "hook", "tool", "disk")


def write_assets(person, word):
    """Returns their keys. Each holds `word` and its own kind, run together."""
    memory = person.add(f"Never run `terraform apply` for {word}memory.")
    skill = person.add_skill(replace(RELEASE, name=f"{word}skill", when="To run terraform.", steps=(f"make {word}",)))
    (person.shop / f"{word}page.md").write_text(f"# {word}page\n\nHow terraform is run.")
    person.run("wiki", "index")
    return f"memory:{memory}", f"skill:{skill}", f"wiki:{word}page.md"


def take_everything(person):
    person.sync()
    person.approve_all()
    for skill in person.json("skills", "list"):
        person.run("skills", "approve", skill["id"])
    person.run("incoming", "accept", *(incoming_item["id"] for incoming_item in person.incoming()))


def reached(person):
    """By road, all that the person's agents can get, and every byte that memtui keeps for them."""
    forms = [["--format", form, "--output", person.home / f"out-{form}"] for form in Format]
    for options in forms:
        person.run("export", "--task", "terraform", *options)
    packs = [path.read_text() for out in person.home.glob("out-*") for path in [out, *out.rglob("*")] if path.is_file()]
    with person.acting():
        hooks = [Agent(person.shop, "a").start(), Agent(person.shop, "b").bash("terraform apply")]
        hooks.append(Agent(person.shop, "c").prompt("run terraform apply for walrus, quokka and narwhal"))
        toolbox, tools = Toolbox(person.shop, "codex", "mcp"), []
        for tool in listing():
            takes = tool["inputSchema"].get("properties", {})
            for asked in ("terraform", "1", "2", "3"):
                arguments = {name: asked for name, schema in takes.items() if name in ("query", "task", "name", "id")}
                tools += [json.dumps(toolbox.call(tool["name"], given)) for given in (arguments, {})]
        toolbox.close()
    disk = [path.read_bytes().decode("latin-1") for path in person.root.rglob("*") if path.is_file()]
    return dict(zip(ROADS, ("\n".join(texts).lower() for texts in (packs, hooks, tools, disk)), strict=True))


def test_a_private_or_restricted_asset_reaches_no_other_member(remote, lead, dev, qa):
    keys = {visibility: write_assets(lead, word) for visibility, word in WORDS.items()}
    lead.run("share", *keys["team"])
    lead.run("share", *keys["restricted"], "--with", "dev")
    lead.sync()
    take_everything(dev)
    secret = next(memory["id"] for memory in dev.memories("approved") if "quokka" in memory["text"])
    dev.run("edit", secret, "--text", "Never run `terraform apply` for quokkamemory, or quokkaedit.")
    dev.add("Never run `terraform apply` for dugong.")
    dev.sync()
    lead.sync()
    lead.approve_all()
    lead.sync()
    assert "is lead's" in dev.error("share", secret)
    assert "is lead's" in dev.error("unshare", secret)
    passed_on = dev.run("export", "--format", "pack", "--with-evidence", "--all-projects", "--page", "quokkapage")
    assert "dugong" in passed_on
    assert "quokka" not in passed_on
    take_everything(qa)

    by_lead, by_dev, by_qa, pushed = reached(lead), reached(dev), reached(qa), remote.everything()
    for road in ROADS:  # the first line shows that the road does carry what it may
        assert "narwhalmemory" in by_lead[road]
        assert "quokkaedit" in by_lead[road]
        assert "quokkamemory" in by_dev[road]
        assert "walrusmemory" in by_qa[road]
        assert "narwhal" not in by_dev[road] + by_qa[road]
        assert "dugong" not in by_lead[road] + by_qa[road]
        assert "quokka" not in by_qa[road]
    for kind in KINDS:
        assert f"quokka{kind}" in by_dev["tool"]
        assert f"walrus{kind}".encode() in pushed
    assert not any(word in pushed for word in (b"quokka", b"narwhal", b"dugong", str(lead.root).lower().encode()))


@pytest.fixture
def secret(remote, lead, dev):
    """By person, the id of a memory that lead shares with dev alone."""
    ids = {lead: lead.add("Call the client quokka.")}
    lead.run("share", ids[lead], "--with", "dev")
    lead.sync()
    dev.sync()
    return ids | {dev: dev.approve_all()[0]}


def test_what_has_not_changed_is_not_encrypted_again(remote, secret, lead, dev, qa):
    dev.run("edit", secret[dev], "--text", "Call the client Quokka Ltd.")
    dev.sync()
    head = remote.head()
    for person in (lead, dev, qa, lead):
        assert person.sync()["problems"] == []
    assert remote.head() == head


def test_a_changed_key_is_not_encrypted_to_until_it_is_confirmed(world, remote, secret, lead, dev):
    laptop = Person(world, "laptop")
    key = laptop.run("key", "show").strip()
    with remote.by_hand() as checkout:
        (checkout / "members/dev.toml").write_bytes(layout.member_file(key))
    lead.run("edit", secret[lead], "--text", "Call the client Quokka Ltd.")
    assert "dev's key has changed" in lead.sync()["problems"][0]
    assert "key has changed" in lead.error("share", lead.add("Another."), "--with", "dev")
    assert "another key" in lead.error("team", "trust", "dev", lead.run("key", "show"))
    laptop.run("team", "join", remote.path, "--as", "dev")
    assert laptop.texts() == []
    lead.run("team", "trust", "dev", key)
    lead.sync()
    assert laptop.sync()["new"] == 1


def test_a_removed_member_reads_no_later_text_even_after_joining_again(remote, secret, lead, dev, qa):
    qa.run("team", "remove", "dev")
    qa.sync()
    lead.run("edit", secret[lead], "--text", "Call the client wombat.")
    lead.sync()
    dev.run("team", "join", remote.path, "--as", "dev")
    for person in (lead, dev):
        person.sync()
    assert [incoming_item["topic"] for incoming_item in dev.incoming()] == ["withdrawal"]
    assert not dev.stored("wombat")


def test_restricting_an_item_takes_its_plain_text_out_and_keeps_later_texts_from_the_rest(remote, rule, lead, dev, qa):
    dev.run("edit", rule[dev], "--text", "Use bun.")
    dev.sync()
    lead.run("share", rule[lead], "--with", "dev")
    lead.run("edit", rule[lead], "--text", "Use quokka.")
    for person in (lead, dev, qa):
        person.sync()
    assert lead.texts() == ["Use bun."]
    assert not any(path.endswith(".mempack") for path in remote.files())
    assert b"quokka" not in remote.everything()
    assert [incoming_item["topic"] for incoming_item in qa.incoming()] == ["withdrawal"]


def test_a_plain_file_under_the_owners_name_does_not_make_a_reader_publish_in_the_clear(remote, secret, lead, dev):
    with remote.by_hand() as checkout:
        [sealed] = checkout.glob("packs/lead/*")
        sealed.rename(sealed.with_suffix(".mempack")).write_text(
            'memtui-pack = 1\n[team]\nowner = "lead"\nedits = { lead = 1 }\n'
            f'[[memory]]\nid = "{sealed.stem}"\ntext = "Anything."\n[end]'
        )
    dev.run("edit", secret[dev], "--text", "Call the client Quokka Ltd.")
    for person in (dev, dev, lead, dev):
        person.sync()
    assert b"quokka" not in remote.everything()


def test_a_global_rule_made_from_a_restricted_memory_stays_its_owners(secret, dev):
    with dev.store() as store:
        copy = store.memories.add(replace(store.memories.get(secret[dev]), origin=Origin.SHARED, scope=Scope.GLOBAL))
        store.memories.relink(copy.id, [Link(copy.id, secret[dev], Relation.REPLACES)])
    dev.run("approve", copy.id)
    assert "quokka" not in dev.run("export", "--format", "pack")
    assert "is lead's" in dev.error("share", copy.id)


def test_a_mistaken_share_shares_nothing(remote, lead):
    memory, rejected = lead.add("Call the client quokka."), lead.add("No.")
    lead.run("reject", rejected)
    assert "no member 'devv'" in lead.error("share", memory, "--with", "devv")
    assert "no member ''" in lead.error("share", memory, "--with", "")
    assert "Approve it first" in lead.error("share", memory, rejected)
    lead.run("share", memory)
    lead.run("undo")
    assert lead.sync()["sent"] == 0
