from memtui.review import suggestions
from memtui.sources.projects import project_at
from tests.maintenance.test_forgetting import RULE, WORD, proposal
from tests.support.traces import traces_of


def test_restoring_an_earlier_backup_does_not_read_a_forgotten_session_again(world, shop):
    world.run("backup", world.root / "earlier")
    log = world.claude(shop).user(RULE)
    world.run("sync", "--logs-only")
    world.run("forget", "--session", log.id, "--yes")
    world.run("restore", world.root / "earlier", "--yes")
    log.user(f"more on {WORD}")
    world.run("sync")
    assert traces_of(world, WORD) == set()


def test_a_memory_that_was_forgotten_is_not_proposed_again_after_restoring_an_earlier_backup(world, shop, models):
    world.run("backup", world.root / "earlier")
    world.claude(shop).user(RULE).user("Always use pnpm in this repo, never npm.")
    world.run("sync")
    world.run("forget", proposal(world), "--yes")
    world.run("restore", world.root / "earlier", "--yes")
    world.run("sync")
    assert [memory["id"] for memory in world.memories()] == [proposal(world, "pnpm")]


def test_an_agent_cannot_propose_again_from_a_forgotten_quote(world, shop, store, models):
    world.claude(shop).user(RULE)
    world.run("sync")
    world.run("forget", proposal(world), "--yes")
    project = project_at(store, shop).id
    assert suggestions.suggest(store, models, project, f"The client is {WORD}.", f"call the client {WORD}") is None
    assert suggestions.suggest(store, models, project, f"The client is {WORD}.") is not None
