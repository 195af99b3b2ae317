import time
from dataclasses import replace

import pytest

from memtui.inference import catalog
from memtui.records import Kind, Link, Memory, Origin, Relation, Role
from memtui.review.review import links_to_show
from memtui.store.memory.scores import SOFTENED

RULE = "From now on always use pnpm in this repo, never npm."
ONE_OFFS = ("Move the logo to the left.", "Rename this variable to total.", "Show me the last commit.")


@pytest.fixture
def older_store(world, shop, store, models):
    """Each turn has the proposal that earlier models made of it. Gives their ids."""
    log = world.claude(shop)
    for text in (RULE, *ONE_OFFS):
        log.user(text).agent("Done.")
    world.run("sync", "--logs-only")
    [session] = store.sessions.recent(None, 1)
    ids = []
    for turn in (turn for turn in store.turns.of(session.id) if turn.role is Role.HUMAN):
        memory = store.memories.add(Memory(turn.text, Kind.FACT, session.project_id, Origin.SAID, time.time()))
        store.memories.add_evidence(memory.id, turn.id, turn.text)
        ids.append(memory.id)
    return ids


def test_old_junk_folds_away_and_what_the_user_touched_stays_as_it_is(world, store, older_store):
    rule, junk, edited, approved = older_store
    world.run("edit", edited, "--text", "Sums are called total.")
    world.run("approve", approved)
    touched = store.memories.many([edited, approved])

    assert world.json("sync")["pending"] == 2
    ranks = {memory["id"]: memory["rank"] for memory in world.memories()}
    assert ranks.keys() == {rule, junk, edited}
    assert ranks[junk] == 3
    assert ONE_OFFS[0] not in world.run("list", "--all-projects")
    assert ONE_OFFS[0] in world.run("list", "--all-projects", "--status", "pending")
    assert store.memories.get(rule).text == "Always use pnpm in this repo, never npm."
    for before, after in zip(touched, store.memories.many([edited, approved]), strict=True):
        assert (after.text, after.status, after.version) == (before.text, before.status, before.version)
        assert after.confidence == before.confidence


def test_a_card_does_not_point_to_a_folded_proposal(world, store, older_store):
    rule, junk, *_ = older_store
    world.run("sync")
    store.memories.relink(rule, [Link(rule, junk, Relation.SAME)])
    assert links_to_show(store, store.memories.get(rule)) == []
    assert len(links_to_show(store, store.memories.get(junk))) == 1


def test_a_trigger_that_the_upgrade_softened_is_no_edit_of_the_users(world, store, older_store):
    rule, junk, *_ = older_store
    for memory in store.memories.many([rule, junk]):
        store.memories.save(replace(memory, trigger="note run npm"), store.changes.begin(SOFTENED, undoable=False))
    assert world.json("sync")["pending"] == 1
    assert store.memories.get(rule).confidence > 0


def test_the_embedder_alone_proposes_and_the_judge_scores_again_when_it_comes(
    world, shop, store, pulled_models, tmp_path, monkeypatch
):
    def link(model):
        (tmp_path / model.gguf).symlink_to(pulled_models / model.gguf)

    monkeypatch.setenv("MEMTUI_MODELS", str(tmp_path))
    link(catalog.EMBEDDER)
    world.claude(shop).user(RULE)
    assert "better with the judge" in world.attempt("sync").stderr
    [spotted] = store.memories.waiting(None)

    link(catalog.JUDGE)
    assert "judge" not in world.attempt("sync").stderr
    [judged] = store.memories.waiting(None)
    assert (judged.id, judged.text, judged.times) == (spotted.id, spotted.text, 1)
    assert judged.confidence not in (0, spotted.confidence)
