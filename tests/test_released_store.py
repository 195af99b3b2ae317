"""What the first release stored opens whole in every later one. The files in `released/` are never changed."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from memtui.maintenance import backup_file
from memtui.records import Field, Status
from memtui.sharing import assets
from memtui.store import Store, migrations
from tests.support.traces import sql

RELEASED = Path(__file__).parent / "released"
SHOP = 1


def build(path):
    """The released schema, by its own migrations, with the released rows."""
    dump = (RELEASED / "store-1.sql").read_text("utf-8")
    path.parent.mkdir(exist_ok=True)
    migrations.apply(str(path), dump.partition("-- schema:")[2].partition("\n")[0].split())
    with closing(sqlite3.connect(path)) as db:
        db.executescript(dump)
    return path


@pytest.fixture(params=["store", "backup"])
def released(world, request):
    if request.param == "store":
        build(world.data / "memtui.db")
    else:
        world.run("restore", shutil.copy(RELEASED / "store-1.backup", world.root), "--yes")
        assert "budget = 900" in (world.data / "settings.toml").read_text()
    with Store() as store:
        yield store


def test_no_released_migration_has_been_changed(world):
    frozen = backup_file.unpack(RELEASED / "store-1.backup", world.home).store
    query = "SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL AND name NOT GLOB '*_fts_*' ORDER BY name"
    own = [[row for row in sql(path, query) if "_sqlite" not in row[0]] for path in (frozen, build(world.root / "new"))]
    assert own[0] == own[1]


def test_memories_keep_their_states_versions_evidence_and_undo(world, released):
    assert {m.id: (m.status, m.text) for m in released.memories.of(None)} == {
        1: ("approved", "Use pnpm, never npm."),
        3: ("approved", "Answer briefly, in Türkçe if asked."),
        4: ("approved", "Amounts are whole cents."),
        5: ("rejected", "Use tabs."),
        6: ("archived", "Deploy on Mondays."),
        7: ("approved", "The staging password is in the vault."),
        8: ("approved", "Review every migration."),
        9: ("pending", "Squash before merging."),
        10: ("pending", "Name branches after tickets."),
    }
    assert [version.change for version in released.memories.versions(1)] == ["Proposed", "Approved", "Edited"]
    assert "Always use pnpm" in released.memories.evidence(1)[0].quote
    assert released.memories.get(1).trigger == "run npm"
    assert "Türkçe" in world.run("export")
    world.run("undo")
    assert (released.memories.get(4).text, released.memories.get(4).rationale) == (
        "Amounts are integer cents.",
        "Floats round.",
    )


def test_history_is_searchable_and_what_was_forgotten_stays_out(world, released):
    assert len(world.json("sessions", "--all-projects")) == 5
    assert world.json("search", "checkout", "--all-projects")[0]["text"] == "why is checkout slow"
    assert world.json("storage")["cold_turn_count"] == 2
    assert released.forgotten.has_session("claude-code", "a-forgotten-session")
    [turn_id] = released.turns.matching("8601", SHOP, 5)
    assert released.forgotten.covers({turn_id: "ISO 8601"})


def test_skills_notes_loadouts_and_exports_are_as_they_were(released):
    adopted, learned = released.skills.of(SHOP, [Status.APPROVED])
    assert (learned.version, learned.procedure.steps[-1]) == (2, "make announce")
    assert released.skills.evidence(learned.id)
    assert released.skill_files.of(adopted) == {"cut.sh": "make dist\n"}
    notes = {
        Field.SCENARIO_NOTE: {"Payments": "Mind the rounding."},
        Field.DOSSIER_NOTE: {"Stripe": "It pays late."},
        Field.RESUME_NOTE: {"main": "The lock file is next."},
        Field.PACK_ITEM: {"memory:4": "pinned"},
    }
    assert {field: released.edits.of(SHOP, field) for field in notes} == notes
    assert released.memories.get(4).pinned_topic == "Payments"
    for loadout in (released.loadouts.bound("codex"), released.loadouts.bound("", "reviewer")):
        assert (loadout.name, loadout.budget, loadout.priorities) == ("money", 500, {"facts": 5, "skill:2": 5})
    assert [export.format for export in released.deliveries.kept_exports()] == ["claude"]
    assert released.assets.use("memory:4")[0] >= 1


def test_the_team_is_as_it_was_and_no_item_looks_edited(world, released):
    assert [member["name"] for member in world.json("team", "members")] == ["dev", "lead"]
    assert {each["title"]: (each["owner"], each["visibility"]) for each in world.json("team", "shared")} == {
        "Use pnpm, never npm.": ("", "team"),
        "README.md": ("", "team"),
        "The staging password is in the vault.": ("", "restricted"),
        "Review every migration.": ("lead", "team"),
        "on-call.md": ("lead", "team"),
    }
    assert released.sharing.get(SHOP, "memory:7").readers == ("lead",)
    assert released.sharing.held_by(SHOP, "memory:10")[0].quotes == ("ticket first",)
    for item in released.sharing.items_of(released.teams.all()[0].id):
        assert not any(assets.is_edited(released, revision) for revision in released.sharing.revisions(item.id))
