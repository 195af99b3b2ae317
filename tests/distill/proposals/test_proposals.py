import pytest

from memtui.distill.proposals.said import UNCLEAR

RULE = "From now on always use pnpm in this repo, never npm."

pytestmark = pytest.mark.usefixtures("models")


def proposals(world):
    world.run("sync")
    return world.memories()


def test_the_durable_clause_is_proposed_with_its_quote_and_the_request_is_not(world, shop):
    said = f"The cart page is blank, please look at it. {RULE}"
    log = world.claude(shop).user(said)
    [memory] = proposals(world)
    assert (memory["text"], memory["scope"]) == ("Always use pnpm in this repo, never npm.", "project")
    assert [(e["session"], e["quote"]) for e in memory["evidence"]] == [(log.id, RULE)]


def test_ordinary_turns_propose_nothing(world, shop):
    log = world.claude(shop)
    for text in (
        "why is the footer misaligned on the checkout page?",
        "the banner should always show the delivery date",
        "don't write any code yet, just tell me what you think",
        "ok thanks",
        "do we always use pnpm in this repo, never npm?",
        "Запусти тесты и покажи, что упало",
        "🙂" * 5000,
    ):
        log.user(text).agent("All right.")
    assert proposals(world) == []
    assert world.json("status")["backlog"] == 0


@pytest.mark.parametrize(
    "rule",
    [
        "Nunca subas las claves al repositorio, van siempre en variables de entorno.",
        "В этом проекте мы никогда не используем моки в тестах.",
        "以后所有的日志都必须用英文写。",
    ],
)
def test_a_rule_in_another_language_is_proposed(world, shop, rule):
    world.claude(shop).user(rule)
    assert [memory["text"] for memory in proposals(world)] == [rule]


def test_a_rule_in_another_language_is_found_at_the_end_of_a_list_of_tasks(world, shop):
    rule = "Ab jetzt bitte niemals direkt auf main pushen."
    tasks = [f"Verschieb den Knopf auf Seite {number} nach rechts." for number in range(8)]
    world.claude(shop).user("\n".join([*tasks, rule]))
    assert [memory["text"] for memory in proposals(world)] == [rule]


def test_a_review_that_the_user_passes_on_proposes_nothing(world, shop):
    world.claude(shop).user(f"my colleague left this comment, what do you think?\n\n{RULE} Never log tokens.")
    assert proposals(world) == []


def test_what_the_user_dictates_is_proposed_whatever_it_says(world, shop):
    world.claude(shop).user("remember: the heron stands in the pond")
    assert [memory["text"] for memory in proposals(world)] == ["The heron stands in the pond."]


def test_a_proposal_that_cannot_say_what_it_refers_to_carries_a_doubt(world, shop):
    world.claude(shop).user("Remember: never do that again")
    [memory] = proposals(world)
    assert memory["doubts"] == [UNCLEAR]


def test_no_length_of_sentence_makes_a_proposal_too_long_or_a_task_fail(world, shop):
    for length in range(297, 303):
        world.claude(shop).user(("From here on we always use pnpm in " + "all our repos " * 30)[: length - 1] + "x")
    lengths = [len(memory["text"]) for memory in proposals(world)]
    assert lengths
    assert max(lengths) <= 300
    assert world.json("status")["failures"] == []


def test_only_the_human_is_believed(world, shop):
    world.claude(shop).user("what does it say?").tool("Read", {"file_path": "README.md"}, RULE).agent(RULE)
    assert proposals(world) == []


def test_repeats_merge_and_count_across_agents_but_not_across_projects(world, shop):
    world.claude(shop).user(RULE)
    world.codex(shop).user("no!! always use pnpm in this repo, not npm")
    world.claude(world.project("blog")).user(RULE)
    assert sorted(memory["times"] for memory in proposals(world)) == [1, 2]


def test_a_rejected_memory_never_returns_even_after_an_edit(world, shop):
    world.claude(shop).user(RULE)
    [memory] = proposals(world)
    world.run("edit", memory["id"], "--text", "Something else entirely.")
    world.run("reject", memory["id"])
    world.codex(shop).user(RULE)
    assert proposals(world) == []


def test_a_change_of_mind_is_shown_beside_the_old_rule_and_retires_it_only_when_approved(world, shop):
    old = world.json("add", "Always indent with tabs in this repo, never spaces.", cwd=shop)
    world.claude(shop, days_ago=-1).user("From now on always indent with spaces in this repo, never tabs.")
    [new] = proposals(world)
    assert new["related"] == [{"id": old["id"], "relation": "replaces"}]
    assert "with tabs" in world.run("export", cwd=shop)
    world.run("approve", new["id"])
    assert [memory["id"] for memory in world.memories("superseded")] == [old["id"]]
    assert "with tabs" not in world.run("export", cwd=shop)


def test_the_newer_statement_is_the_one_said_later_not_the_one_read_later(world, shop):
    world.claude(shop, days_ago=1).user("From now on always indent with spaces in this repo, never tabs.")
    [new] = proposals(world)
    world.claude(shop, days_ago=90).user("From now on always indent with tabs in this repo, never spaces.")
    related = {memory["id"]: memory["related"] for memory in proposals(world)}
    assert [link["relation"] for link in related.pop(new["id"])] == ["replaces"]
    assert list(related.values()) == [[]]


def test_saying_a_retired_rule_again_proposes_it_again(world, shop):
    world.run("archive", world.json("add", "Always use pnpm in this repo, never npm.", cwd=shop)["id"])
    world.claude(shop, days_ago=-1).user(RULE)
    assert len(proposals(world)) == 1


def test_a_correction_that_recurs_is_proposed_and_repeated_chatter_is_not(world, shop):
    for text in ("open api.py and read it in full", "no, read the module in full", "please read utils.py in full"):
        world.claude(shop).user("fix the total").user(text).user("commit and push").user("no, try again").user(
            "continue"
        )
    [memory] = proposals(world)
    assert (memory["text"], memory["times"]) == ("Read the module in full.", 3)


def test_an_accepted_recommendation_is_a_decision_in_the_agents_words(world, shop):
    offer = "I recommend Redis over Memcached, because sessions must survive a restart."
    world.claude(shop).user("how do we do this?").agent(offer).user("sounds good")
    [memory] = proposals(world)
    assert [memory[key] for key in ("kind", "text", "rationale", "alternative")] == [
        "decision",
        "Chose Redis over Memcached, because sessions must survive a restart.",
        "sessions must survive a restart",
        "Memcached",
    ]
    assert memory["evidence"][0]["role"] == "agent"
    assert memory["context"]


@pytest.mark.parametrize(
    ("offer", "reply"),
    [
        ("The tests pass. Want me to commit?", "yes"),
        ("I recommend running the tests first, because the fixtures changed.", "ok"),
        ("I recommend Redis over Memcached, because it persists.", "ok but not now"),
        ("I found:\n1. A typo in the header\n2. A missing import", "do 1"),
        ("There are two options:\n1. **Split the function** — clearer\n2. **Leave it** — quicker", "option 1"),
        ("Should I start with the header or the footer?", "the footer"),
    ],
)
def test_a_routine_yes_is_no_decision(world, shop, offer, reply):
    world.claude(shop).user("have a look").agent(offer).user(reply)
    assert proposals(world) == []


def test_an_answer_in_the_agents_dialog_is_a_decision(world, shop):
    options = [{"label": "SQLite (Recommended)", "description": "No server to run."}, {"label": "Postgres"}]
    asked = {"questions": [{"question": "Which database?", "options": options}]}
    result = asked | {"answers": {"Which database?": "SQLite (Recommended)"}}
    world.claude(shop).user("set it up").tool("AskUserQuestion", asked, toolUseResult=result)
    [memory] = proposals(world)
    assert (memory["text"], memory["rationale"], memory["alternative"]) == (
        "Use SQLite as the database.",
        "No server to run",
        "Postgres",
    )


def test_what_tool_calls_show_never_retires_what_the_user_said(world, shop):
    world.claude(shop, days_ago=9).user(RULE)
    for _ in range(4):
        world.claude(shop).user("fix it").shell("pnpm test").shell("pnpm build")
    found = proposals(world)
    world.run("approve", *(memory["id"] for memory in found))
    assert len(world.memories("approved")) == len(found) == 3


def test_the_commands_that_really_work_are_proposed_as_facts_once(world, shop):
    for _ in range(2):
        log = world.claude(shop).user("fix it").shell("npm test", failed=True).shell("make test 2>&1 | tail -5")
        log.shell("pytest tests/test_cart.py::test_total").shell("cd web && make lint")
    assert {memory["text"] for memory in proposals(world)} == {
        "Run the tests with `make test`.",
        "Lint with `make lint` in `web`.",
    }
    world.run("reject", *(memory["id"] for memory in world.memories()))
    world.claude(shop).user("and again").shell("make test")
    assert proposals(world) == []
