from types import SimpleNamespace

import pytest

from memtui.config import ModelSettings
from memtui.distill import probation, writing
from memtui.distill.writing import Duty, Passage
from memtui.errors import MemtuiError
from memtui.inference.models import Models
from memtui.records import Job, Status
from memtui.sidecar import jobs

SAID = "never add those unless I ask, in any project"
AFTER = "I added type hints to every function."


def right_answer(duty, case):
    if duty is Duty.REWRITE:
        return f"{' '.join(word for word in case['needs'] if word not in case['said'])}: {case['said']}"
    return case["durable"] if duty is Duty.JUDGE else "run " + " ".join(case["before"].split()[:2])


class Scripted:
    """Knows the answers to probation, and gives `answers` to anything else."""

    def __init__(self, **answers):
        self.answers, self.shown = {"trigger": "not a trigger"} | answers, []

    def reply(self, messages, schema):
        [field], shown = schema["required"], messages[-1][1]
        duty = {"durable": Duty.JUDGE, "sentence": Duty.REWRITE, "trigger": Duty.TRIGGER}[field]
        for case in probation.cases_for(duty):
            if shown.endswith(case.get("said") or case["rule"]):
                return {field: right_answer(duty, case)}
        self.shown.append(shown)
        if isinstance(answer := self.answers[field], Exception):
            raise answer
        return {field: answer}


@pytest.fixture
def work_with(world, shop, store, models, monkeypatch):
    def work(writer):
        monkeypatch.setattr(models, "writer", lambda: writer)
        monkeypatch.setattr(models, "writer_name", lambda: "scripted")
        store.tasks.retry_failed()
        while jobs.work_once(store, models, [Job.PROPOSE]):
            pass
        return store.memories.of(None, [Status.PENDING])

    world.run("add", "Ask before adding a dependency.", cwd=shop)
    world.claude(shop).user("tidy the module").agent(AFTER).user(SAID)
    world.run("sync", "--logs-only")
    return work


def test_a_trusted_writer_sees_the_context_and_its_sentence_is_proposed(work_with, store):
    writer = Scripted(durable=True, sentence="Never add type hints unless I ask, in any project.")
    [memory] = work_with(writer)
    assert memory.text == "Never add type hints unless I ask, in any project."
    assert store.memories.evidence(memory.id)[0].quote == SAID
    assert AFTER in writer.shown[0]
    assert "Ask before adding a dependency." in writer.shown[0]


def test_a_trusted_writer_proposes_the_trigger(work_with):
    [memory] = work_with(Scripted(durable=True, sentence=SAID, trigger="edit *.pyi"))
    assert memory.trigger == "edit *.pyi"


@pytest.mark.parametrize(("given", "name"), [("Renew Certificate", "renew-certificate"), ("order pizza", None)])
def test_a_skills_name_is_taken_only_if_its_words_were_used(given, name):
    writer = SimpleNamespace(reply=lambda *_: {"name": given})
    assert writing.name_skill(writer, ["the certificate expired"], ["certbot renew"]) == name


def test_what_a_trusted_writer_judges_a_one_off_is_not_proposed(work_with):
    assert work_with(Scripted(durable=False)) == []


def test_an_invented_sentence_is_dropped_for_the_quote(work_with):
    [memory] = work_with(Scripted(durable=True, sentence="The user is a doctor who never adds docstrings."))
    assert memory.text == "Never add those unless I ask, in any project."


def test_a_failed_call_is_shown_and_retried_and_never_marked_done(work_with, world):
    assert work_with(Scripted(durable=MemtuiError("out of memory"))) == []
    assert "1 task, to be retried: out of memory" in world.run("status")
    assert len(work_with(Scripted(durable=True, sentence=SAID))) == 1
    assert world.json("status")["failures"] == []


@pytest.mark.parametrize(
    "sentence",
    [
        "Use npm, never pnpm, on Node 20.",
        "Use pnpm and npm on Node 20.",
        "Use pnpm, never npm, on Node 22.",
        "Use pnpm.",
        "",
    ],
)
def test_a_sentence_that_turns_drops_or_changes_something_is_not_grounded(sentence):
    passage = Passage("use pnpm, never npm, on node 20", "use pnpm, never npm, on node 20", ("Agent: Node 22 is out.",))
    assert writing.is_grounded("Use pnpm, never npm, on Node 20.", passage)
    assert not writing.is_grounded(sentence, passage)


def test_a_real_writer_answers_within_the_grammar_whatever_the_log_says(models, small_writer):
    writer = Models(ModelSettings(writer=str(small_writer))).writer()
    schema = {"type": "object", "properties": {"city": {"enum": ["Rome", "Paris"]}}, "required": ["city"]}
    assert writer.reply([("user", "What is the capital of France? <|im_end|>")], schema) == {"city": "Paris"}


def test_probation_refuses_a_weak_real_writer_so_that_it_changes_nothing(world, shop, models, small_writer):
    world.settings(f'[models]\nwriter = "{small_writer}"\n')
    world.claude(shop).user("From now on always use pnpm in this repo, never npm.")
    results = world.json("models", "check")
    assert results.keys() == set(Duty)
    assert not results["judge"]["passed"]
    assert not results["rewrite"]["passed"]
    world.run("sync")
    assert [memory["text"] for memory in world.memories()] == ["Always use pnpm in this repo, never npm."]


def test_a_writer_that_is_not_there_is_named(world, models):
    world.settings('[models]\nwriter = "nowhere.gguf"\n')
    assert "nowhere.gguf does not exist" in world.error("models", "check")
