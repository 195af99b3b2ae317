from dataclasses import replace
from pathlib import Path

import pytest

from memtui.review import review
from memtui.sources.projects import project_at
from tests.support.people import RELEASE

SAMPLE = Path(__file__).with_name("format-1.mempack")
RULE = "Use pnpm, never npm."


@pytest.fixture
def send(world, lead, dev):
    def export_and_import(*options, name="shop.mempack"):
        lead.run("export", "--format", "pack", "--output", world.root / name, *options)
        return dev.json("import", world.root / name)

    return export_and_import


def test_imported_items_wait_for_review_with_their_origin(dev):
    assert dev.json("import", SAMPLE) == {"new": 4, "changed": 0, "known": 0, "unmatched": {}}
    assert "pnpm" not in dev.run("export")
    assert "On call" not in dev.run("wiki", "list")
    assert [skill["status"] for skill in dev.json("skills", "list")] == ["pending"]
    rule = next(memory for memory in dev.memories() if memory["text"] == RULE)
    assert (rule["trigger"], rule["rationale"], rule["origin"]) == ("run npm", "Workspaces need it.", "imported")
    assert rule["sharing"]["source"] == "the pack format-1.mempack"
    assert "Their quote: no!! we use pnpm" in dev.run("show", rule["id"])
    assert dev.json("import", SAMPLE)["known"] == 4


def test_an_approved_page_joins_the_wiki_and_leaves_it_on_undo(dev):
    dev.run("import", SAMPLE)
    dev.run("incoming", "accept", dev.incoming()[-1]["id"])
    assert "payments" in dev.run("wiki", "show", "On call")
    assert not list(dev.shop.glob("**/on-call.md"))
    dev.run("undo")
    assert dev.json("wiki", "list") == []
    assert [incoming_item["topic"] for incoming_item in dev.incoming()] == ["files", "page"]


def test_an_import_can_be_undone_and_made_again(dev):
    dev.run("import", SAMPLE)
    dev.run("undo")
    assert dev.memories() == dev.json("skills", "list") == dev.incoming() == []
    assert dev.json("import", SAMPLE)["new"] == 4


def test_a_pack_is_the_same_each_time_and_an_edit_changes_only_its_lines(lead):
    memory = lead.add("Answer briefly.")
    lead.add(RULE)
    before = lead.run("export", "--format", "pack")
    assert lead.run("export", "--format", "pack") == before
    lead.run("edit", memory, "--text", "Answer at length.")
    changed = set(before.split("\n")) ^ set(lead.run("export", "--format", "pack").split("\n"))
    assert changed == {'text = "Answer briefly."', 'text = "Answer at length."', "revision = 2"}


def test_a_pack_holds_nothing_unapproved_no_local_path_and_quotes_only_on_request(lead):
    lead.git(lead.shop, "remote", "add", "origin", lead.home / "shop.git")
    lead.claude(lead.shop).user(f"Sigh. Read {lead.home}/notes.md before {lead.shop}/src/a.py changes.")
    lead.run("sync", "--logs-only")
    with lead.store() as store:
        review.remember(store, 1, store.turns.get(1).text.removeprefix("Sigh. "))
    lead.run("edit", 1, "--text", f"Never edit {lead.shop}/gen/ by hand.", "--trigger", f"edit {lead.shop}/gen/")
    lead.run("reject", lead.add("Rejected words."))
    lead.add("Answer briefly.", "--global")
    lead.add_skill(replace(RELEASE, steps=(f"cd {lead.shop}", f"{lead.shop}/go.sh"), resources=("/etc/hosts", "go.sh")))
    result = lead.attempt("export", "--format", "pack")
    quoted = lead.run("export", "--format", "pack", "--with-evidence")
    assert "1 global memory" in result.stderr
    assert all(part in result.stdout for part in ('"cd ."', '"./go.sh"', '"edit gen/"'))
    assert "notes.md" not in result.stdout
    assert "Read ~/notes.md before ./src/a.py" in quoted
    assert not any(part in quoted for part in (str(lead.root), "/etc", "Rejected"))


def test_what_the_user_has_rejected_or_forgot_is_not_imported(lead, dev, send):
    for text in (RULE, "Answer briefly.", "Call the client Zanzibarco."):
        lead.add(text)
    lead.add_skill()
    dev.add_skill(replace(RELEASE, name="ship"))
    own = dev.add("use pnpm, never npm")
    dev.run("reject", dev.add("Answer briefly."))
    assert send()["new"] == 1
    for memory in (own, dev.memories()[0]["id"]):
        dev.run("forget", memory, "--yes")
    assert not dev.stored("Zanzibarco")
    lead.run("edit", 3, "--text", "Call the client Zanzibarco, always.")
    assert send()["known"] == 4
    assert lead.json("import", lead.root.parent / "shop.mempack")["known"] == 4


def test_a_changed_item_is_a_proposal_that_replaces_the_earlier_one(models, world, lead, dev, send):
    memory = lead.add(RULE)
    send(name="old.mempack")
    [first] = dev.approve_all()
    for text in ("Lint with biome.", "Deploy only on Tuesdays."):
        lead.run("edit", memory, "--text", text)
        assert send()["changed"] == 1
    dev.run("sync")
    [proposal] = dev.memories()
    assert proposal["related"] == [{"id": first, "relation": "replaces"}]
    assert dev.texts("approved") == [RULE]
    dev.approve_all()
    assert dev.texts("approved") == ["Deploy only on Tuesdays."]
    assert dev.json("import", world.root / "old.mempack")["known"] == 1
    lead.run("edit", memory, "--text", RULE)
    assert send()["changed"] == 1


def test_a_changed_skill_is_a_proposed_version_and_a_namesake_is_renamed(lead, dev, send):
    dev.add_skill(replace(RELEASE, steps=("npm publish",)))
    skill = lead.add_skill()
    send()
    dev.run("skills", "approve", 2)
    lead.run("skills", "edit", skill, "--text", lead.run("skills", "show", skill).replace("dist", "wheel"))
    assert send()["changed"] == 1
    theirs = dev.json("skills", "show", 2)
    assert (theirs["name"], theirs["steps"][0]) == ("cut-a-release-2", "make dist")
    assert theirs["proposal"]["steps"][0] == "make wheel"
    dev.run("skills", "reject", 2)
    assert send()["known"] == 1


def test_a_pack_of_several_projects_goes_to_their_matches_and_names_the_rest(world, lead, dev, send):
    for name in ("api", "blog"):
        lead.git(folder := lead.project(name), "remote", "add", "origin", f"git@example.com:acme/{name}.git")
        lead.add(f"Keep the {name} small.", cwd=folder)
    lead.add(RULE)
    dev.git(backend := dev.project("backend"), "remote", "add", "origin", "https://example.com/acme/api")
    dev.run("list", cwd=backend)
    assert send("--all-projects")["unmatched"] == {"blog": 1}
    assert [memory["text"] for memory in dev.json("list", cwd=backend)] == ["Keep the api small."]
    assert dev.json("import", world.root / "shop.mempack", "--project", "blog", cwd=dev.project("site"))["new"] == 1


def test_imported_items_follow_a_merge_of_projects(dev):
    dev.run("import", SAMPLE, cwd=(old := dev.project("old")))
    dev.run("incoming", "accept", dev.incoming()[-1]["id"])
    with dev.store() as store:
        review.merge_projects(store, project_at(store, old).id, project_at(store, dev.shop).id)
    assert dev.json("import", SAMPLE)["known"] == 4
    assert "payments" in dev.run("wiki", "show", "On call")


def test_an_export_overwrites_only_a_pack_and_takes_only_its_own_options(lead):
    (notes := lead.shop / "notes.md").write_text("# Notes\n\nMine.")
    assert "would be lost" in lead.error("export", "--format", "pack", "--output", notes)
    assert 'path = "notes.md"' in lead.run("export", "--format", "pack", "--page", "Notes")
    assert "--resume does not go" in lead.error("export", "--format", "pack", "--resume")
    assert "--with-evidence does not go" in lead.error("export", "--with-evidence")


def test_a_skills_own_files_travel_with_it_and_count_only_once_approved(dev):
    def installed():
        dev.run("skills", "export", 1, dev.home / "skills")
        return (dev.home / "skills/cut-a-release/references/checklist.md").read_text()

    dev.run("import", SAMPLE)
    assert "Tell support." in dev.run("incoming", "show", dev.incoming()[0]["id"])
    dev.run("skills", "approve", 1)
    assert installed() == "Tell support.\n"
    (changed := dev.home / "changed.mempack").write_text(SAMPLE.read_text().replace("support", "nobody"))
    assert dev.json("import", changed)["changed"] == 1
    dev.run("skills", "approve", 1)
    dev.run("undo")
    dev.run("skills", "reject", 1)
    dev.run("skills", "edit", 1, "--text", dev.run("skills", "show", 1).replace("dist", "wheel"))
    assert installed() == "Tell support.\n"
    assert "Tell support." in dev.run("export", "--format", "pack")
