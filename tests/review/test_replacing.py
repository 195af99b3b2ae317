import sqlite3
from contextlib import closing

import pytest

from memtui.records import Kind, Link, Memory, Origin, Relation
from memtui.review import review
from memtui.sources.projects import project_at
from memtui.store import Store, migrations

PORTS = [f"The staging server runs on port {port}." for port in (8080, 9090, 7070)]


@pytest.fixture
def propose(store, shop):
    def add(text, said_at, origin=Origin.SAID):
        return store.memories.add(Memory(text, Kind.FACT, project_at(store, shop).id, origin, said_at)).id

    return add


def ids(world, status):
    return sorted(memory["id"] for memory in world.memories(status))


def related(world):
    return {memory["id"]: memory["related"] for memory in world.json("list", "--all-projects")}


@pytest.mark.parametrize("order", [1, -1])
def test_approving_a_memory_with_the_one_it_replaces_leaves_that_one_retired(world, store, propose, order):
    chain = [propose(text, number) for number, text in enumerate(PORTS)]
    store.memories.relink(chain[1], [Link(*pair, Relation.REPLACES) for pair in (chain[1::-1], chain[:0:-1])])
    world.run("approve", *chain[::order])
    assert (ids(world, "approved"), ids(world, "superseded")) == (chain[2:], chain[:2])
    world.run("undo")
    assert ids(world, "pending") == chain


def test_a_link_that_was_not_shown_retires_nothing(world, store, propose):
    old, new = propose(PORTS[0], 1), propose(PORTS[1], 2)
    store.memories.relink(new, [Link(new, old, Relation.REPLACES)])
    review.approve(store, [new], may_retire=[])
    assert ids(world, "superseded") == []


@pytest.mark.parametrize("order", [1, -1])
def test_a_memory_has_at_most_one_link_in_whichever_order_history_is_read(world, store, models, propose, order):
    for number, text in list(enumerate(PORTS))[::order]:
        propose(text, number)
        world.run("sync")
    assert sorted(map(len, related(world).values())) == [0, 1, 1]
    assert [len(review.links_to_show(store, memory)) for memory in store.memories.of(None)] == [1, 1, 1]


def test_an_agents_finding_never_replaces_what_the_user_said(world, models, propose):
    said, learned = propose(PORTS[0], 1), propose(PORTS[1], 2, Origin.LEARNED)
    world.run("sync")
    assert related(world) == {said: [], learned: []}


def test_an_edited_global_proposal_still_retires_the_projects_copies(world, shop, models):
    rule = "Never force-push to a shared branch."
    copies = [world.json("add", rule, cwd=project)["id"] for project in (shop, world.project("blog"))]
    world.run("sync")
    [proposal] = world.memories()
    world.run("edit", proposal["id"], "--text", "History that others have pulled is never rewritten.")
    world.run("sync")
    world.run("approve", proposal["id"])
    assert ids(world, "superseded") == copies


def test_false_links_of_an_earlier_version_are_worked_out_again(world, shop, models):
    with Store() as store:
        project_id = project_at(store, shop).id
        cents, old = (review.add(store, project_id, text).id for text in ("Amounts are whole cents.", PORTS[0]))
        new = store.memories.add(Memory(PORTS[1], Kind.FACT, project_id, Origin.SAID, 2e9)).id
    world.run("sync")
    with closing(sqlite3.connect(store.path, isolation_level=None)) as db:
        db.execute("UPDATE links SET older = ?", (cents,))
        db.execute("DELETE FROM _sqlite_migrations WHERE name = 'm92_links'")
        assert migrations.pending(db) == ["m92_links"]
    assert related(world)[new] == []
    world.run("sync")
    assert related(world)[new] == [{"id": old, "relation": "replaces"}]
