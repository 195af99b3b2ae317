"""The first release's suggested triggers all held their call."""

from memtui.core import conditions
from memtui.records import Job, Kind, Memory, Origin, Status
from memtui.sidecar import jobs
from memtui.sources.projects import project_at


def test_after_an_upgrade_a_ban_still_holds_and_a_preference_only_notes(world, store, shop):
    project_id = project_at(store, shop).id
    for text, trigger in (("Never use npm.", "run npm"), ("Prefer rg over grep.", "run grep")):
        store.memories.add(Memory(text, Kind.CONVENTION, project_id, Origin.SAID, 0, Status.APPROVED, trigger=trigger))
    for memory in store.memories.of(project_id, [Status.APPROVED]):
        store.tasks.queue(Job.SOFTEN, memory.id)

    world.run("sync")

    approved = store.memories.of(project_id, [Status.APPROVED])
    strengths = {memory.text: conditions.parse(memory.trigger)[0].strength for memory in approved}
    assert strengths == {"Never use npm.": "hold", "Prefer rg over grep.": "note"}


def test_every_job_has_a_handler():
    assert set(jobs.WORK) == set(Job)
