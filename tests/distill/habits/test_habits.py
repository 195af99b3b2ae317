"""What the user asks for in three sessions becomes one proposal."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.distill.habits import proposing
from memtui.distill.habits.catalogue import catalogue
from memtui.distill.habits.requests import request_at, requests
from memtui.distill.habits.topics import topics_of
from memtui.distill.language.clauses import prose
from memtui.distill.layers.persona import persona
from memtui.review.overview import overview

pytestmark = pytest.mark.usefixtures("models")

TESTS = ["could you write a unit test for the refund case?", "is the rounding covered by a test?", "ok, add tests too"]
TEST_RULE = catalogue().habits["add-tests"].rule


def ask(world, folder, texts):
    """Each text in a session of its own. Returns the waiting habits."""
    for text in texts:
        world.claude(folder).user("fix the total").agent("Done.").user(text)
    world.run("sync")
    return habits(world)


def habits(world, status="pending"):
    return [(memory["text"], memory["times"]) for memory in world.memories(status) if memory["origin"] == "repeated"]


def test_a_request_in_three_wordings_is_one_clean_rule_with_its_quotes(world, shop):
    assert ask(world, shop, TESTS) == [(TEST_RULE, 3)]
    assert {item["quote"] for item in world.memories()[0]["evidence"]} == {*TESTS[:2], "add tests too"}


def test_two_sessions_are_no_habit_however_often_they_ask(world, shop):
    for _ in range(2):
        log = world.claude(shop)
        for text in TESTS:
            log.user(text).agent("Done.")
    world.run("sync")
    assert habits(world) == []


def test_a_habit_grows_by_one_for_each_session_and_gains_confidence(world, shop, store):
    ask(world, shop, TESTS)
    [before] = store.memories.of(None)
    world.codex(shop).user("the totals").agent("Done.").user("add a test for it").user("and write a regression test")
    assert ask(world, shop, ["we need a test for the empty cart"]) == [(TEST_RULE, 5)]
    assert store.memories.get(before.id).confidence > before.confidence


@pytest.mark.parametrize("act", ["reject", "forget"])
def test_a_habit_that_was_turned_down_never_returns(world, shop, act):
    ask(world, shop, TESTS)
    world.run(act, world.memories()[0]["id"], *(["--yes"] if act == "forget" else []))
    assert ask(world, shop, ["add a test for the coupon", "write a test for it", "please add unit tests"]) == []


def test_an_edited_habit_keeps_collecting_its_requests(world, shop):
    ask(world, shop, TESTS)
    memory_id = world.memories()[0]["id"]
    world.run("edit", memory_id, "--text", "Ship nothing uncovered.")
    world.run("approve", memory_id)
    assert ask(world, shop, ["add a test for the coupon"]) == []
    assert habits(world, "approved") == [("Ship nothing uncovered.", 4)]


@pytest.mark.parametrize(
    "texts",
    [
        ["commit and push", "ok, commit the changes", "commit it and open a PR"],
        ["run the tests", "run the tests again", "now run the tests"],
        ["fix the cart page", "fix the cart page header", "fix the cart page on mobile"],
    ],
)
def test_routine_commands_and_recurring_tasks_are_no_habits(world, shop, texts):
    assert ask(world, shop, texts * 2) == []


def test_a_ban_is_no_evidence_for_its_opposite(world, shop):
    found = ask(world, shop, ["don't add a test for this", "no need to write tests here", "do not add any tests"])
    assert TEST_RULE not in dict(found)


@pytest.mark.parametrize(
    "texts",
    [
        ["read it in full", "no, read the module in its entirety", "read them in their entirety"],
        ["ask before deleting", "no, ask before you delete", "ask me before deleting it"],
        ["no, read it in full"] * 3,
    ],
)
def test_one_correction_in_any_wording_is_one_proposal(world, shop, texts):
    ask(world, shop, texts)
    assert [memory["times"] for memory in world.memories()] == [3]


def test_a_habit_of_the_users_own_is_worded_as_their_most_general_request(world, shop):
    texts = [
        "follow the launch checklist for v2.1",
        "ok, follow the launch checklist",
        "follow our launch checklist here",
    ]
    assert ask(world, shop, texts) == [("Follow the launch checklist.", 3)]


def test_each_agent_that_the_user_keeps_calling_on_is_a_habit(world, shop):
    texts = [
        'ask @"db-review (agent)" about the index',
        "get @agent-db-review to look",
        "run it by the db-review agent",
    ]
    assert ask(world, shop, texts) == [("Consult the db-review agent on work in its field.", 3)]


def test_further_habits_wait_until_the_user_has_reviewed_the_first(world, shop, monkeypatch):
    monkeypatch.setattr(proposing, "MOST_WAITING", 1)
    docs = ["update the docs", "do the docs need an update?", "add it to the documentation"]
    assert ask(world, shop, [*docs, *TESTS, "add a test for the coupon"]) == [(TEST_RULE, 4)]
    world.run("approve", world.memories()[0]["id"])
    assert ask(world, shop, ["thanks"]) == [(catalogue().habits["update-docs"].rule, 3)]


@pytest.mark.parametrize(
    "prompt",
    [
        "Say ok. Do not call a tool.",
        "Review pull request {n}, titled {title}, and list what is wrong with it. Do not post a comment.",
    ],
)
def test_what_a_script_sends_to_each_new_session_is_no_habit(world, shop, prompt):
    for n, title in enumerate(["cart", "footer", "login", "search"]):
        world.claude(shop).user(prompt.format(n=n, title=title)).agent("ok")
    world.run("sync")
    assert habits(world) == []


def test_what_a_loop_sends_is_no_habit(world, shop):
    assert ask(world, shop, ["Continue with the next item on the list. Do not stop until it is done."] * 4) == []


def test_a_rule_in_a_template_is_proposed_as_said_once(world, shop):
    template = (
        "Take ticket {} from the board, find the code that it is about, mend it, and then describe the change in the"
        " ticket so that the support desk can answer the customer. From now on always use pnpm in this repo, never npm."
    )
    ask(world, shop, map(template.format, range(4)))
    assert [(each["text"], each["times"]) for each in world.memories()] == [
        ("Always use pnpm in this repo, never npm.", 1)
    ]


@pytest.mark.parametrize("line", ["➜  shop git:(main) npm run dev", "(venv) dev@box:~/shop$ npm run dev"])
def test_a_pasted_shell_prompt_is_not_the_users_prose(line):
    text = f"{line}\nmail dev@example.com about it"
    assert [text[slice(*span)] for span in prose(text)] == ["mail dev@example.com about it"]


@pytest.mark.parametrize("name", catalogue().habits)
def test_each_common_habit_is_recognised_in_most_of_its_own_examples(name):
    examples = catalogue().habits[name].examples
    matched = [text for text in examples if any(f"common:{name}" in topics_of(each) for each in requests(f"{text}?"))]
    assert 2 * len(matched) > len(examples), matched


@given(st.lists(st.sampled_from(["add ", "a test", "don't ", ", ", "..", "\n", "?", "`", "ok ", "İ", "can you ", "("])))
def test_a_stored_span_gives_the_same_request_again(pieces):
    prompt = "".join(pieces)
    found = list(requests(prompt))
    assert [request_at(prompt, each.span) for each in found] == found
    assert all(isinstance(topics_of(each), list) and each.text in prompt for each in found)


def test_a_habit_of_the_users_own_counts_other_requests_with_its_subject(world, shop):
    texts = ["follow the launch checklist", "ok, use the launch checklist", "stick to our launch checklist"]
    ask(world, shop, ["run it by the launch checklist first", "skip the launch checklist", *texts])
    assert [times for _, times in habits(world)] == [4]


def test_advice_in_a_pasted_log_line_is_no_request():
    prompt = "[deps] two versions found — use the lock file\nplease update the version"
    assert [each.text for each in requests(prompt)] == ["update the version"]


def test_the_overview_and_the_persona_are_led_by_habits(world, shop, store):
    ask(world, shop, TESTS)
    assert [(each.memory.text, each.sessions) for each in overview(store, None).repeated] == [(TEST_RULE, 3)]
    assert persona(store, None) == {}
    world.run("approve", world.memories()[0]["id"])
    assert {name: [m.text for m in lines] for name, lines in persona(store, None).items()} == {"Habits": [TEST_RULE]}


def test_several_agents_that_the_user_keeps_calling_on_are_one_habit(world, shop):
    rule = "Consult the db-review and ui-review agents, each on work in its field."
    texts = ["get @agent-{0} to look", "run it by the {0} agent", "ask the {0} agent about it"]
    asked = [text.format(name) for name in ("db-review", "ui-review") for text in texts]
    assert ask(world, shop, [*asked, "involve the db-review agent here"]) == [(rule, 7)]
    assert ask(world, shop, ["let the ui-review agent decide"]) == [(rule, 8)]
