import pytest

from memtui.distill.classifiers import contrast
from memtui.distill.classifiers.relations import compare
from memtui.distill.proposals import filing
from memtui.records import Kind, Memory, Origin
from memtui.review import review
from memtui.sources.projects import project_at


def relation(store, models, old, new):
    return next((verdict.relation for verdict in compare(store, models, new, [old])), None)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The worker pool has 4 threads.", "The worker pool has 16 threads."),
        ("Invoices are rendered with WeasyPrint.", "Invoices are rendered with Typst."),
        ("Always squash commits before merging.", "Never squash commits before merging."),
        ("The queue is RabbitMQ.", "We moved the queue to NATS."),
    ],
)
def test_a_changed_rule_replaces_the_old_one(store, models, old, new):
    assert relation(store, models, old, new) == "replaces"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Invoices are rendered as PDF by the billing worker.", "Invoice numbers must never be reused by the worker."),
        ("Cypress is our choice for browser tests.", "Keep the Cypress tests short, as I am new to browser tests."),
        ("Avoid fixtures that hit the network.", "Don't write fixtures that hit the network; record the replies."),
        ("Release notes go in CHANGES.md.", "From now on, release notes mention the ticket number."),
    ],
)
def test_another_rule_on_the_same_subject_replaces_nothing(store, models, old, new):
    assert relation(store, models, old, new) != "replaces"


def test_a_change_is_seen_whichever_statement_is_read_first(store, models):
    old, new = "The queue is RabbitMQ.", "We moved the queue to NATS."
    [verdict] = compare(store, models, old, [new], others_are_newer=True)
    assert verdict.relation == "replaces"


def test_a_likely_repeat_is_suggested_and_only_a_sure_one_is_merged(store, models, shop):
    project_id = project_at(store, shop).id
    known = review.add(store, project_id, "Every public function in the billing package needs a docstring.")

    def merged_into(text):
        return filing.repeated(store, models, filing.Candidate(Memory(text, Kind.FACT, project_id, Origin.SAID, 1), {}))

    wider = "Every public function and class in the billing package needs a docstring with an example and its units."
    assert relation(store, models, known.text, wider) == "same"
    assert merged_into(wider) is None
    assert merged_into("every public function in the billing package needs a docstring, please") == known.id


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("Builds run on Buildkite now.", True),
        ("We no longer build on Jenkins.", True),
        ("Building on Fridays is fine.", True),
        ("From now on, cache the builds.", False),
        ("Builds stay on Jenkins for now.", False),
    ],
)
def test_only_a_real_cue_announces_a_change(new, expected):
    assert contrast.announces_change("Never build on Fridays.", new) is expected
