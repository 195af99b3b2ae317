import time

import pytest

from memtui.distill.proposals import ranking
from memtui.records import Kind, Memory, Origin

pytestmark = pytest.mark.usefixtures("models")


@pytest.fixture
def propose(world, shop, store):
    project_id = store.memories.get(world.json("add", "Amounts are integer cents.", cwd=shop)["id"]).project_id

    def add(text, confidence=0.5, origin=Origin.SAID):
        return store.memories.add(Memory(text, Kind.FACT, project_id, origin, time.time(), confidence=confidence)).id

    return add


def order(world, store):
    world.run("sync")
    return [memory.id for memory in ranking.inbox(store, None)]


@pytest.mark.parametrize(("act", "lead"), [("reject", 0.05), ("approve", -0.05)])
def test_a_decision_moves_proposals_on_the_same_subject(world, store, propose, act, lead):
    world.run("sync")
    alike = propose("Never push directly to the main branch.", 0.5 + lead)
    propose("Always write docstrings for public functions.")
    place = order(world, store).index(alike)
    world.run(act, propose("Do not force-push to a shared git branch."))
    assert order(world, store).index(alike) == 1 - place


def test_rejecting_one_origin_again_and_again_lowers_it_and_undo_restores_it(world, store, propose):
    world.run("sync")
    lesson = propose("The cache key ignores the locale.", 0.65, Origin.LEARNED)
    rule = propose("Write commit subjects in the imperative.")
    others = ("Safari drops the cookie.", "The cron job runs in UTC.", "Thumbnails are made lazily.")
    world.run("reject", *(propose(text, 0.65, Origin.LEARNED) for text in others))
    assert order(world, store) == [rule, lesson]
    world.run("undo")
    assert [each for each in order(world, store) if each in (rule, lesson)] == [lesson, rule]
