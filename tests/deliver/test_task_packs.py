import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.deliver.packs import PackRequest, build_pack
from memtui.recall.foresight import DEPTH
from memtui.recall.memories import Match
from memtui.recall.query import Query
from memtui.recall.service import Recall
from memtui.records import Kind, Memory, Origin, Status
from memtui.sources.projects import project_at

TASK = "retry a failed refund"
SAID = "A failed refund must not be retried at once, because the bank counts each retry as a new refund."


@pytest.fixture
def project(world, shop, store, models):
    (shop / "README.md").write_text("# Shop\n\n## Refunds\n\nA failed refund is retried nightly.\n\n## Logo\n\nBlue.\n")
    (shop / "refunds.py").write_text("def retry_refund(): ...\n\n\ndef draw_logo(): ...\n")
    world.claude(shop).user("customers got their money back twice").agent(SAID)
    for command in (["sync"], ["code", "index"], ["wiki", "index"]):
        world.run(*command, cwd=shop)
    found = project_at(store, shop)
    for text in ("A refund that timed out may still have gone through.", "The logo's SVG breaks in Safari."):
        store.memories.add(Memory(text, Kind.FACT, found.id, Origin.LEARNED, 1, Status.APPROVED))
    return found


def sections(world, shop, *options):
    found = {}
    for item in world.json("export", *options, cwd=shop)["items"]:
        found[item["section"]] = found.get(item["section"], "") + item["text"]
    return found


def test_a_task_brings_its_lesson_document_and_symbol_and_no_others(world, shop, project):
    pack = sections(world, shop, "--task", TASK)
    assert "timed out" in pack["task"]
    assert "README.md:3" in pack["documents"]
    assert "`retry_refund`, function at refunds.py:1" in pack["code"]
    assert "logo" not in (pack["task"] + pack["documents"] + pack["code"]).lower()
    assert (
        not {"task", "documents", "code", "past"} & sections(world, shop, "--task", "zip old logs", "--history").keys()
    )


def test_past_sessions_come_labelled_and_only_if_the_user_or_a_loadout_allows(world, shop, project):
    assert "bank" not in world.run("export", "--task", TASK, cwd=shop)
    assert SAID in world.run("export", "--task", TASK, "--history", cwd=shop).partition("not reviewed")[2]
    world.run("loadouts", "create", "open", "memories", "history", cwd=shop)
    world.run("loadouts", "create", "closed", "memories", cwd=shop)
    assert sections(world, shop, "--task", TASK, "--loadout", "open").keys() >= {"past", "task"}
    closed = sections(world, shop, "--task", TASK, "--history", "--loadout", "closed")
    assert not closed.keys() & {"past", "documents", "code"}


def test_a_deleted_page_is_not_quoted(world, shop, project):
    (shop / "README.md").unlink()
    assert "documents" not in sections(world, shop, "--task", TASK)


@given(st.integers(50, 400))
def test_a_task_pack_keeps_to_any_budget(store, project, budget):
    assert build_pack(store, Recall(store), PackRequest(project, budget, TASK, history=True)).tokens <= budget


def test_a_lesson_is_labelled_and_is_found_behind_many_rules(world, shop, store, models, project):
    for number in range(DEPTH + 5):
        rule = f"When a refund fails, always retry the failed refund in queue {number}."
        store.memories.add(Memory(rule, Kind.CONVENTION, project.id, Origin.ADDED, 1, Status.APPROVED))
    lesson = "`Gateway.void()` reads a cached `idempotency_key`, which `reload()` never clears, so PSP calls get a 409."
    store.memories.add(Memory(lesson, Kind.FACT, project.id, Origin.LEARNED, 1, Status.APPROVED))
    query = Query.of(store, "retry a failed refund with a new idempotency_key", project.id)
    found = Recall(store, models).for_agent(query, project.id)
    assert lesson in [each.found.memory.text for each in found if isinstance(each.found, Match)]
    assert f"An agent found this earlier: {lesson}" in sections(world, shop, "--task", "PSP 409 on void")["task"]


def test_a_pack_quotes_no_announcement_and_names_nothing_local_to_a_function(world, shop, project):
    world.claude(shop).user("go on").agent("Now I will look at how we retry a failed refund:")
    (shop / "jobs.py").write_text("def nightly():\n    def retry_failed_refund(): ...\n")
    for command in (["sync"], ["code", "index"]):
        world.run(*command, cwd=shop)
    pack = sections(world, shop, "--task", TASK, "--history")
    assert "bank" in pack["past"]
    assert "Now I will" not in pack["past"]
    assert "jobs.py" not in pack["code"]
