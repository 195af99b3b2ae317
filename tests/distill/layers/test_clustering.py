import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from memtui.distill.layers import scenarios
from memtui.inference.vectors import normalised
from memtui.review import review
from memtui.sources.projects import project_at


def by_trying_every_pair(vectors):
    groups = [[number] for number in range(len(vectors))]
    while len(groups) > 1:
        linkage, one, other = max(
            ((vectors[a] @ vectors[b].T).mean(), a, b) for a, b in itertools.combinations(groups, 2)
        )
        if linkage < scenarios._LINKED:
            break
        groups = [group for group in groups if group not in (one, other)] + [sorted(one + other)]
    return groups


@given(st.integers(0, 1000), st.integers(1, 20))
def test_the_groups_are_those_of_average_linkage(seed, count):
    vectors = normalised(np.random.default_rng(seed).normal(size=(count, 6)).astype(np.float32))
    assert sorted(scenarios._cluster(vectors, [""] * count)) == sorted(by_trying_every_pair(vectors))


def test_two_of_the_users_topics_are_never_joined_even_through_a_third_memory():
    vectors = normalised(np.ones((3, 4), np.float32))
    assert sorted(map(len, scenarios._cluster(vectors, ["", "Money", "Billing"]))) == [1, 2]


def test_a_large_project_keeps_its_topics_and_places_a_new_memory_in_one(store, shop, models, monkeypatch):
    monkeypatch.setattr(scenarios, "_REGROUPED", 1)
    project = project_at(store, shop).id
    old = [review.add(store, project, text).id for text in ("Run the tests with pytest.", "Keep the tests fast.")]
    store.edits.set_found_topics(dict.fromkeys(old, "As found before"))
    review.add(store, project, "Write the tests first.")
    assert set(scenarios.find_topics(store, models, project).values()) == {"As found before"}
