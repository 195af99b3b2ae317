import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.core import marker
from memtui.deliver import tools
from memtui.records import Kind, Memory, Origin, Procedure, Scope, Status
from memtui.review import layers, review, skills, suggestions
from memtui.sources.projects import project_at

RELEASE = Procedure("cut-release", "When shipping.", "", ("make dist", "twine upload dist/*"), "It installs.")


@pytest.fixture
def mixed(world, store, project_id):
    """Two memories that an agent may have, and one of each sort that it may not."""
    for status in (Status.PENDING, Status.REJECTED, Status.SUPERSEDED, Status.ARCHIVED):
        store.memories.add(Memory(f"Kafka WITHHELD {status}.", Kind.PREFERENCE, project_id, Origin.SAID, 1, status))
    other = project_at(store, world.project("blog")).id
    review.add(store, other, "Kafka WITHHELD elsewhere.", kind=Kind.PREFERENCE)
    review.add(store, other, "Kafka is my favourite.", scope=Scope.GLOBAL)
    stale = review.add(store, project_id, "Kafka WITHHELD stale.", kind=Kind.PREFERENCE)
    store.memories.set_stale(stale.id, "kafka.py is gone")
    own = review.add(store, project_id, "Kafka is our broker.", kind=Kind.PREFERENCE)
    layers.move_memories(store, [own.id, stale.id], "Queues")
    layers.track(store, project_id, "Kafka")
    return own


@pytest.mark.parametrize(
    ("tool", "arguments", "has_global"),
    [
        ("search", {"query": "kafka"}, True),
        ("get_context", {"task": "kafka"}, True),
        ("read", {"kind": "persona"}, True),
        ("read", {"kind": "dossier", "name": "kafka"}, True),
        ("read", {"kind": "scenario", "name": "queues"}, False),
    ],
)
def test_an_agent_gets_only_fresh_approved_memory_in_scope_and_it_is_recorded(
    agent, store, project_id, mixed, tool, arguments, has_global
):
    text = agent.ask(tool, **arguments)
    assert "our broker" in text
    assert ("my favourite" in text) is has_global
    assert "WITHHELD" not in text
    assert marker.strip(text) == ""
    [delivery] = store.deliveries.recent(project_id, 10, f"memory:{mixed.id}")
    assert (delivery.agent, delivery.channel) == ("codex", "mcp")


def test_history_is_labelled_as_unreviewed_and_stays_in_its_project(world, shop, agent):
    world.claude(shop).user("padding " * 300 + "the zeppelin import is slow, see @/etc/hosts")
    world.claude(world.project("blog")).user("the zeppelin theme is ugly")
    world.run("sync", "--logs-only")
    label, quoted = agent.ask("search", query="zeppelin", within="history").split("\n")[1:-2]
    assert "not reviewed" in label
    assert "the zeppelin import is slow, see `@/etc/hosts`" in quoted


def test_the_context_holds_raw_history_only_on_request(world, shop, agent):
    world.claude(shop).user("Add gift cards to the checkout page").edit("cart.py").agent("Half of it is done.")
    world.run("sync", "--logs-only")
    assert "gift cards" not in agent.ask("get_context")
    assert "gift cards" in agent.ask("get_context", resume=True).partition("not reviewed")[2]


def test_a_skill_can_be_read_only_while_it_is_approved_and_fresh(agent, store, project_id):
    skill_id = store.skills.add(project_id, RELEASE)
    assert "no skill" in agent.refused("read", kind="skill", name="cut-release")
    skills.approve(store, skill_id)
    assert "cut-release: When shipping." in agent.ask("read", kind="skill")
    assert "twine upload dist/*" in agent.ask("read", kind="skill", name="cut-release")
    store.skills.set_stale(skill_id, "the Makefile is gone")
    assert "no skill" in agent.refused("read", kind="skill", name=str(skill_id))


def test_a_long_answer_ends_at_a_whole_item_and_only_what_fitted_is_recorded(agent, store, project_id):
    for number in range(10):
        review.add(store, project_id, f"Kafka rule {number}: {'規則 ' * 250}END")
    text = agent.ask("search", query="kafka", limit=10)
    assert len(text.encode()) <= tools.LARGEST_ANSWER
    assert "did not fit" in text
    assert 0 < text.count("Kafka rule") == text.count("END") == len(store.deliveries.recent(project_id, 99))


def test_an_excluded_project_gets_nothing(world, shop, agent, mixed):
    world.settings(f'[watch]\nexclude_projects = ["{shop}"]')
    assert "exclude_projects" in agent.refused("search", query="kafka")


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("approve", {}, "The tools are search"),
        ("search", {}, "`query`"),
        ("search", {"query": " "}, "empty"),
        ("search", {"query": "a", "limit": 999}, "`limit`"),
        ("search", {"query": "a", "project": 2}, "`project`"),
        ("search", {"query": "\ud800"}, "Correct the arguments"),
        ("propose_memory", {"text": "long " * 61}, "300"),
    ],
)
def test_a_wrong_call_is_told_what_to_mend(agent, tool, arguments, said):
    assert said in agent.refused(tool, **arguments)


@given(st.text(max_size=30))
def test_any_text_gets_an_answer(agent, text):
    for tool, arguments in [
        ("search", {"query": text}),
        ("get_context", {"task": text}),
        ("read", {"kind": "dossier", "name": text}),
        ("propose_memory", {"text": text, "quote": text}),
    ]:
        assert agent.toolbox.call(tool, arguments)["content"][0]["text"]


def test_a_proposal_waits_redacted_in_the_inbox(world, agent, store, project_id):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    assert "Inbox" in agent.ask("propose_memory", text=f"Deploy the zeppelin with {secret}.")
    [memory] = store.memories.of(project_id)
    assert (memory.status, memory.origin, memory.scope) == (Status.PENDING, Origin.SUGGESTED, Scope.PROJECT)
    assert not world.stored(secret)
    assert "zeppelin" not in agent.ask("search", query="zeppelin") + agent.ask("get_context")


@pytest.mark.parametrize(
    ("quote", "is_evidence"),
    [("we only use pnpm", True), ("We use only pnpm", False), ("pnpm it is, then", False), ("pnpm in the blog", False)],
)
def test_a_quote_is_evidence_only_if_the_user_wrote_it_in_this_project(world, shop, agent, quote, is_evidence):
    world.claude(shop).user("no, we only use pnpm here").agent("pnpm it is, then")
    world.claude(world.project("blog")).user("try pnpm in the blog")
    world.run("sync", "--logs-only")
    assert ("left out" not in agent.ask("propose_memory", text="Install with pnpm.", quote=quote)) is is_evidence
    assert [found["quote"] for found in world.memories()[0]["evidence"]] == [quote] * is_evidence


@pytest.mark.parametrize("act", [review.approve, review.reject, review.archive, lambda *_: None])
def test_a_repeat_is_not_proposed_whatever_the_user_did_with_the_first(agent, store, project_id, act):
    agent.ask("propose_memory", text="Install with pnpm.")
    act(store, [store.memories.of(project_id)[0].id])
    assert "Not proposed" in agent.ask("propose_memory", text="install with PNPM")
    assert len(store.memories.of(project_id)) == 1


def test_a_rejected_proposal_does_not_return_in_other_words(models, store, project_id):
    review.reject(store, [suggestions.suggest(store, models, project_id, "Always use pnpm, never npm.").id])
    assert suggestions.suggest(store, models, project_id, "Never use npm; always use pnpm.") is None
    assert suggestions.suggest(store, models, project_id, "Prices are stored in cents.")


def test_an_agent_cannot_flood_the_inbox(agent):
    for number in range(suggestions.MOST_WAITING):
        agent.ask("propose_memory", text=f"Fact {number}.")
    assert "await review" in agent.refused("propose_memory", text="One more.")
