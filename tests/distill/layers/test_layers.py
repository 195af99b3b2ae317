"""Scenarios, dossiers, the persona and the resume card."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.distill.layers import resume
from memtui.distill.layers.topic_names import name_topic

TESTING = [
    "Run the unit tests before every commit.",
    "Write a failing test before fixing a bug.",
    "Tests never use mocks.",
]
DATABASE = ["Database migrations must be reversible.", "Take a snapshot before migrating the database."]


@pytest.fixture
def ids(world, shop, models):
    found = [world.json("add", text, cwd=shop)["id"] for text in TESTING + DATABASE]
    world.run("sync")
    return found


def test_memories_are_grouped_by_topic_and_named_from_their_words(world, shop, ids):
    testing, database = world.json("scenarios", cwd=shop)
    assert (set(testing["memories"]), set(database["memories"])) == (set(ids[:3]), set(ids[3:]))
    assert (testing["name"], database["name"]) == ("Testing", "Database")


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["Stripe webhooks must be idempotent.", "Verify every Stripe webhook."], "Stripe webhooks"),
        (["Never edit the graphql schema.", "Each GraphQL resolver is thin."], "GraphQL"),
        (["Use pnpm.", "Never edit the lockfile."], "Packages"),
        (["Never rebase.", "Squash it all.", "Deploy on Mondays.", "Staging is shared."], "Git and deployment"),
        (["Do not!", "🙂"], ""),
    ],
)
def test_a_topic_is_named_by_what_most_of_its_memories_share(texts, name):
    assert name_topic(texts, lambda names: [0.0] * len(names)) == name


@given(st.lists(st.text(), max_size=4))
def test_any_texts_get_a_name_of_one_line_or_none(texts):
    assert "\n" not in name_topic(texts, lambda names: [0.0] * len(names))


def test_a_renamed_scenario_keeps_its_name_and_note_and_draws_in_new_memories(world, shop, ids):
    world.run(
        "scenarios", world.json("scenarios", cwd=shop)[1]["name"], "--note", "Ask ops.", "--rename", "Schema", cwd=shop
    )
    new = world.json("add", "Never drop a database column in the same migration.", cwd=shop)["id"]
    world.run("sync")
    [schema] = world.json("scenarios", "schema", cwd=shop)
    assert (set(schema["memories"]), schema["note"]) == ({*ids[3:], new}, "Ask ops.")


def test_a_scenario_leads_to_its_sessions_and_files(world, shop, models):
    log = world.claude(shop).user("From now on always use pnpm in this repo, never npm.").edit("package.json")
    log.user("now the footer").edit("footer.css")
    world.run("sync")
    world.run("approve", world.memories()[0]["id"])
    page = world.run("scenarios", "Other", cwd=shop)
    assert log.id in page
    assert "- package.json" in page
    assert "footer.css" not in page


def test_what_recurs_gets_a_dossier_and_an_error_says_what_fixed_it(world, shop):
    for port in (5432, 5433):
        log = world.claude(shop).user("the billing service is down, and reviewed by Zed it was fine")
        log.shell("make test", f"Error: connect ECONNREFUSED 127.0.0.1:{port}", failed=True)
        log.shell("docker compose up -d db").shell("make test")
    world.claude(shop).user("add dates").shell("pnpm add dayjs@1.11")
    world.codex(shop).user("why does dayjs parse that as local time? ask Yan")
    world.run("add", "dayjs parses a bare date as local time.", cwd=shop)
    world.run("sync")
    found = {entity["name"]: entity["kind"] for entity in world.json("dossiers", cwd=shop)}
    assert found == {
        "billing service": "service",
        "Zed": "person",
        "dayjs": "library",
        "Error: connect ECONNREFUSED …:…": "error",
    }
    assert "ran `docker compose up -d db`" in world.run("dossiers", "ECONNREFUSED", cwd=shop)
    assert "Zed (person)" in world.run("dossiers", "billing", cwd=shop)


def test_a_tracked_name_a_note_and_a_hidden_dossier_survive_a_rebuild(world, shop):
    for _ in range(2):
        world.claude(shop).user("the billing service calls ledger twice")
    world.run("sync")
    world.run("dossiers", "ledger", "--track", "service", "--note", "Owned by finance.", cwd=shop)
    world.run("dossiers", "billing", "--hide", cwd=shop)
    world.claude(shop).user("restart the billing service and Ledger")
    world.run("sync")
    assert [(e["name"], e["sessions"]) for e in world.json("dossiers", cwd=shop)] == [("ledger", 3)]
    assert "Owned by finance." in world.run("dossiers", "ledger", cwd=shop)


def test_working_in_a_language_proposes_no_filler(world, shop):
    for _ in range(4):
        world.claude(shop).user("fix the parser").edit("src/parse.rs")
    world.run("sync")
    assert world.memories() == []


def test_a_rule_approved_in_two_projects_is_offered_once_as_global(world, shop, models):
    for project in (shop, world.project("blog")):
        world.run("add", "Never force-push to a shared branch.", cwd=project)
    world.run("sync")
    [proposal] = world.memories()
    assert "force-push" not in world.run("export", cwd=(third := world.project("wiki")))
    world.run("approve", proposal["id"])
    world.run("sync")
    assert world.run("export", cwd=third).count("force-push") == world.run("export", cwd=shop).count("force-push") == 1
    assert world.memories() == []


def test_the_resume_card_has_the_real_goal_and_the_state_of_the_branch_that_is_checked_out(world, shop):
    log = (
        world.claude(shop, days_ago=3)
        .user("hi")
        .user("Move tax rounding into its own module, following docs/tax-plan.md")
    )
    log.tool("TodoWrite", {"todos": [{"content": "Extract", "status": "completed"}, {"content": "Port the invoices"}]})
    log.edit("tax/rounding.py").shell("pytest tax", "=== 1 failed, 8 passed in 0.2s ===", failed=True)
    log.agent("Rounding has its own module now.\n\nNext steps:\n- Handle negative totals").user("ok thanks").agent(
        "Bye."
    )
    world.claude(shop, days_ago=2).user("ok")
    world.claude(shop, days_ago=1, branch="other").user("Restyle the checkout button").agent(
        "It is blue now, as you asked."
    )
    world.run("sync")
    card = world.run("export", "--resume", cwd=shop)
    for part in (
        "not reviewed", "Move tax rounding", "own module now", "Handle negative totals", "Port the invoices",
        "Plans: docs/tax-plan.md", "Files touched: tax/rounding.py", "`pytest tax` failed (1 failed, 8 passed in 0.2s)",
    ):  # fmt: skip
        assert part in card
    assert "checkout button" not in card
    assert "tax rounding" not in world.run("export", cwd=shop)


def test_a_hand_off_continues_the_chosen_session_from_its_latest_summary(world, shop):
    log = world.claude(shop, days_ago=5).user("Port the importer to streaming").edit("importer.py")
    log.user("This session is being continued. The CSV half is ported; XML is not.", isCompactSummary=True)
    world.claude(shop).user("Restyle the checkout button").agent("Done.")
    world.run("sync")
    assert "XML is not" in world.run("export", "--session", log.id[:8])


def test_the_resume_card_states_the_latest_goal_without_what_was_pasted(world, shop, store):
    log = world.claude(shop).user("translate the checkout page into Danish").edit("web/da.json").agent("Translated.")
    output = 'Traceback (most recent call last):\n  File "jobs.py", line 3, in run\nKeyError: 7'
    log.user(f"fix the nightly invoice export job, please:\n{output}").edit("jobs.py").agent("Fixed.").user("thanks")
    world.run("sync", "--logs-only")
    sections = resume.session_card(store, store.sessions.recent(None, 1)[0]).sections
    assert [line.text for line in sections["Goal"]] == ["fix the nightly invoice export job, please:"]
    assert [line.text for line in sections["Began with"]] == ["translate the checkout page into Danish"]


def test_a_recurring_topic_gets_a_dossier_only_once_something_is_known_about_it(world, shop):
    for text in (
        "drain the order queue",
        "why is the price cache slow?",
        "clear the price cache",
        "warm a price cache",
    ):
        world.claude(shop).user(text)
    world.run("sync")
    assert world.json("dossiers", cwd=shop) == []
    for text in ("The price cache is keyed by currency.", "Never share price caches between shops."):
        world.run("add", text, cwd=shop)
    assert [entity["name"] for entity in world.json("dossiers", cwd=shop)] == ["price cache"]


def test_a_name_typed_in_lower_case_gets_a_dossier_of_what_is_known_and_no_chatter(world, shop):
    for text in ("stripe sends it twice again", "look at the failed stripe payouts", "stripe was down all morning"):
        world.claude(shop).user(text)
    for text in ("Verify every Stripe signature.", "Retries from Stripe reuse the event id."):
        world.run("add", text, cwd=shop)
    world.run("sync")
    assert [(entity["name"], entity["sessions"]) for entity in world.json("dossiers", cwd=shop)] == [("Stripe", 3)]
    page = world.run("dossiers", "stripe", cwd=shop)
    assert "reuse the event id" in page
    assert "all morning" not in page
