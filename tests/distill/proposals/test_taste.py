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


@pytest.mark.parametrize(("act", "lead"), [("reject", 0.03), ("approve", -0.03)])
def test_a_decision_moves_proposals_on_the_same_subject(world, store, propose, act, lead):
    world.run("sync")
    alike = propose("Never push directly to the main branch.", 0.5 + lead)
    propose("Always write docstrings for public functions.")
    place = order(world, store).index(alike)
    world.run(act, propose("Never force-push to the main branch."))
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


def test_the_judge_carries_decisions_over_to_the_same_sort_of_statement_on_another_subject(world, store, propose):
    world.run("sync")
    things = ("Vim", "Fedora", "a laptop", "zsh", "Firefox", "a Dvorak keyboard", "tmux", "dark mode", "two monitors")
    acts = ("log tokens", "edit the lockfile", "skip a test", "force-push", "print secrets", "add a dependency")
    acts += ("catch every exception", "commit build output", "rename public functions")
    about_me, ban = propose("I live in Lisbon.", 0.55), propose("Never deploy on a Friday.", 0.45)
    world.run("reject", *(propose(f"I use {thing}.") for thing in things))
    world.run("approve", *(propose(f"Never {act}.") for act in acts))
    assert order(world, store) == [ban, about_me]
