import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from memtui.config import RecallSettings, Settings
from memtui.core import client
from memtui.distill import probation
from memtui.distill.layers import predicting
from memtui.distill.writing import Duty
from memtui.recall.foresight import Foresight
from memtui.recall.query import Query
from memtui.recall.service import Recall
from memtui.review import layers, review
from memtui.sidecar import server
from memtui.sidecar.requests import Answers
from memtui.sources.projects import project_at
from tests.support.world import wait_until

TASK = "add retries to the Stripe webhook handler"


def foresight_of(models, retrieve=lambda project_id, query: query):
    """It predicts the task itself, and has begun one."""
    foresight = Foresight(lambda _, task: [[task]], retrieve, models.embedder().embed, settle=0)
    foresight.begin(1, "session", TASK, "first").result()
    return foresight


class Scripted:
    """Stands in for a writer, and for the models that hold it."""

    def __init__(self, models, searches):
        self.embedder, self._searches = models.embedder, searches

    def writer_name(self):
        return "scripted"

    def writer(self):
        return self

    def reply(self, messages, schema):
        return {"searches": self._searches}


@pytest.fixture
def project_id(store, shop):
    project_id = project_at(store, shop).id
    for topic, text in {"Payments": "Stripe webhooks must be idempotent.", "Styles": "Use Tailwind."}.items():
        layers.move_memories(store, [review.add(store, project_id, text).id], topic)
    return project_id


@pytest.mark.parametrize(
    ("query", "is_foreseen"),
    [
        (TASK.upper(), True),
        ("stripe webhooks retries", True),
        ("add retries to the PayPal webhook handler", False),
        (f"{TASK} yesterday", False),
        ("handler", False),
        ("", False),
    ],
)
def test_a_prediction_answers_only_a_query_that_asks_the_same(models, query, is_foreseen):
    assert foresight_of(models).take(1, query, "first") == (TASK if is_foreseen else None)


def test_a_prediction_is_lost_to_other_projects_changed_memory_and_the_next_prompt(models):
    assert foresight_of(models).take(2, TASK, "first") is None
    assert foresight_of(models).take(1, TASK, "second") is None
    foresight = foresight_of(models)
    foresight.begin(1, "another session", "restyle the footer", "first").result()
    assert foresight.take(1, TASK, "first") == TASK
    foresight.begin(1, "session", "rename the header", "first").result()
    assert foresight.take(1, TASK, "first") is None


def test_a_query_waits_for_an_unfinished_retrieval(models):
    finish = threading.Event()
    foresight = foresight_of(models, lambda *_: finish.wait() and "late")
    with ThreadPoolExecutor() as pool:
        taken = pool.submit(foresight.take, 1, TASK, "first")
        wait_until(taken.running)
        finish.set()
    assert taken.result() == "late"


def test_a_failed_retrieval_falls_back(models):
    assert foresight_of(models, lambda *_: 1 / 0).take(1, TASK, "first") is None


def test_without_a_writer_the_nearest_topics_and_dossiers_are_predicted(models, store, project_id):
    layers.track(store, project_id, "Stripe")
    [queries] = predicting.predictions(store, models, project_id, TASK)
    assert queries[:2] == [TASK, "Stripe"]
    assert queries.index("Payments") < queries.index("Styles")


def test_a_writer_predicts_only_once_it_has_passed_probation(models, store, project_id):
    weak = Scripted(models, ["the task"])
    assert len(list(predicting.predictions(store, weak, project_id, TASK))) == 1
    able = Scripted(models, [" ".join(case["needs"]) for case in probation.cases_for(Duty.PREDICT)])
    assert probation.examine(store, able, Duty.PREDICT).passed
    assert "rate limit" in list(predicting.predictions(store, able, project_id, TASK))[1]


def test_a_prompt_readies_the_agents_search_until_memory_changes(models, store, project_id):
    with server.serving(Answers(Settings(), models).requests()):
        assert client.ask("prompt", 60, text=TASK, project_id=project_id, context="session")["needed"]
        wait_until(lambda: client.ask("search", 60, text="payments", project_id=project_id)["foreseen"])
        assert (
            "idempotent"
            in Recall(store).for_agent(Query.of(store, "payments", project_id), project_id)[0].found.memory.text
        )
        new = review.add(store, project_id, "Payments are in cents.")
        assert Recall(store).for_agent(Query.of(store, "payments", project_id), project_id)[0].found.memory == new


def test_a_foreseen_search_ranks_memories_as_any_search_would(models, store, project_id):
    answers, query = Answers(Settings(), models), "stripe webhook retries"
    usual = answers.search(query, project_id)
    answers.foresight.begin(project_id, "session", TASK, store.changes.fingerprint()).result()
    assert answers.search(query, project_id) == usual | {"foreseen": True}


def test_it_can_be_switched_off_apart_from_the_prompt_hook(models, project_id):
    answers = Answers(Settings(recall=RecallSettings(foresight=False)), models)
    assert answers.prompt(TASK, project_id, "session")["needed"]
    answers.foresight.begin(project_id, "later", "restyle the footer", "").result()  # tasks are taken in order
    assert not answers.search(TASK, project_id)["foreseen"]
