"""memtui inside the real agents: run with `make test-agents`."""

import threading

import pytest

from memtui.records import Kind, Memory, Origin, Status
from memtui.sources.projects import project_at
from tests.support.real_agents import ClaudeCode, Codex
from tests.support.scripted_model import ScriptedModel

RULE = "Prices are shown without decimals."


@pytest.fixture(params=[ClaudeCode, Codex], ids=lambda kind: kind.name)
def agent(request, world, shop):
    world.run("add", RULE, cwd=shop)
    world.run("connect", request.param.name, "--yes")
    with ScriptedModel() as model:
        threading.Thread(target=model.serve_forever).start()
        yield request.param(model, shop)
        model.shutdown()


@pytest.fixture
def remember(store, shop):
    def add(text, trigger, origin=Origin.ADDED):
        project_id = project_at(store, shop).id
        store.memories.add(Memory(text, Kind.FACT, project_id, origin, 0, Status.APPROVED, trigger=trigger))

    return add


def test_a_session_its_resumption_and_its_subagent_each_have_the_pack_once(agent):
    [first] = agent.ask("Good morning.")
    resumed, *rest = agent.ask("Get some help.", *agent.delegate("Count the files."), resume=True)
    delegated = next(request for request in rest if "Get some help." not in request)
    assert "Good morning." in resumed
    assert [request.count(RULE) for request in (first, resumed, delegated)] == [1, 1, 1]


def test_a_note_stops_nothing_a_hold_stops_once_and_a_block_stops_always(agent, remember, shop):
    for strength in ("note", "hold", "block"):
        remember(f"Mind the {strength} file.", f"{strength} edit {strength}.txt")
    calls = [agent.shell(f"echo x >> {strength}.txt") for strength in ("note", "hold", "block") for _ in range(2)]
    requests = agent.ask("Add some lines.", *calls)
    assert {path.name: len(path.read_text().split()) for path in shop.glob("*.txt")} == {"note.txt": 2, "hold.txt": 1}
    assert [requests[-1].count(f"Mind the {each} file.") for each in ("note", "hold", "block")] == [
        2,
        2,
        3,
    ]  # the pack too


def test_a_lesson_comes_with_its_file_or_its_error_and_not_before(agent, remember):
    remember("The manifest is sorted by the build.", "edit manifest.txt", Origin.LEARNED)
    remember("The mirror needs a VPN.", 'error "no such file or directory"', Origin.LEARNED)
    requests = agent.ask("Carry on.", agent.write("manifest.txt", "a"), agent.shell("ls absent"))
    seen = [("sorted by the build" in request, "needs a VPN" in request) for request in requests]
    assert seen == [(False, False), (True, False), (True, True)]


def test_what_the_agent_proposes_waits_in_the_inbox(agent, world):
    agent.ask("Note that down.", agent.memtui_tool("propose_memory", text="Invoices are numbered by year."))
    assert [memory["text"] for memory in world.memories()] == ["Invoices are numbered by year."]


def test_the_log_is_read_back_with_its_edit_and_its_failure_but_without_the_held_call(agent, remember, world, shop):
    remember("The suite costs money.", "run pytest")
    calls = agent.write("cart.txt", "a"), agent.shell("make test"), agent.shell("pytest")
    agent.ask("Rework the cart so that it keeps its totals.", *calls)
    world.run("sync", "--logs-only")
    card = world.run("export", "--resume", cwd=shop)
    assert "Files touched: cart.txt" in card
    assert "`make test` failed" in card
    assert not world.json("search", "decimals", "--in", "turns", cwd=shop)


def test_a_session_with_memory_off_gets_none_and_is_not_stored(agent, world):
    requests = agent.ask("Plan the Larkspur merger.", *agent.delegate("List Larkspur's files."), MEMTUI_OFF="1")
    assert not any(RULE in request or "propose_memory" in request for request in requests)
    agent.ask("Fix the cart.")
    world.run("sync", "--logs-only")
    assert (world.stored("Larkspur"), world.stored("Fix the cart.")) == (False, True)
