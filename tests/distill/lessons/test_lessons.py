"""What an agent's work finds out is proposed in its own words, and tied to the files and the error."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.core import conditions
from memtui.distill.lessons.clarity import flaws
from memtui.distill.lessons.passages import best_passage, statements
from memtui.records import LONGEST_PROPOSAL

pytestmark = pytest.mark.usefixtures("models")

CAUSE = (
    "SQLite ignores `PRAGMA foreign_keys` inside a transaction, so the migration runner silently leaves the"
    " constraints off and orphaned rows cause the foreign key mismatch."
)
FINDING = f"Found the root cause: {CAUSE}\n\nLet me move the pragma ahead of `BEGIN`."
AGAIN = (
    "The problem is that SQLite doesn't apply `PRAGMA foreign_keys` while a transaction is open, so the constraints"
    " silently stay off during the migration."
)


def debug(world, folder, message=FINDING, days_ago=1):
    log = world.claude(folder, days_ago=days_ago).user("why does the migration still fail?")
    return log.shell("make migrate", "Error: foreign key mismatch in /var/db/shop.db", failed=True).agent(message)


def lessons(world, status="pending"):
    world.run("sync")
    return [memory for memory in world.memories(status) if memory["origin"] == "learned"]


def test_a_cause_is_proposed_without_its_lead_in_and_tied_to_the_fix_and_the_error(world, shop):
    debug(world, shop).edit("db/runner.py")
    [lesson] = lessons(world)
    assert lesson["text"] == CAUSE
    assert lesson["trigger"] == 'edit db/runner.py; read db/runner.py; error "Error: foreign key mismatch in"'
    assert [item["quote"] for item in lesson["evidence"]] == [f"Found the root cause: {CAUSE}"]


def test_a_fix_that_comes_after_the_first_sync_still_ties_the_lesson(world, shop):
    log = world.claude(shop).user("why does the migration still fail?").shell("make migrate").agent(FINDING)
    assert [lesson["trigger"] for lesson in lessons(world)] == [""]
    log.edit("db/my runner.py")
    [lesson] = lessons(world)
    assert [condition.words for condition in conditions.parse(lesson["trigger"])] == [["db/my runner.py"]] * 2


def test_a_lesson_that_is_found_twice_is_one_proposal(world, shop):
    debug(world, shop, days_ago=5)
    debug(world, shop, AGAIN)
    assert [lesson["times"] for lesson in lessons(world)] == [2]


def test_a_rejected_lesson_does_not_return_in_other_words(world, shop):
    debug(world, shop, days_ago=5)
    world.run("reject", lessons(world)[0]["id"])
    debug(world, shop, AGAIN)
    assert lessons(world) == []


def test_a_forgotten_lesson_does_not_return_when_its_session_grows(world, shop):
    log = debug(world, shop)
    world.run("forget", lessons(world)[0]["id"], "--yes")
    log.edit("db/runner.py")
    assert lessons(world) == []


@pytest.mark.parametrize(
    "reply",
    [
        "I added a `--dry-run` flag to the importer, wrote tests and updated the README. All 48 tests pass.",
        "Here is the plan:\n\n1. Move the parser out\n2. Add a cache\n3. Update the callers\n\nShall I start?",
        "One test is failing because it still expects the old button label. Let me update the expected text.",
    ],
)
def test_reports_plans_and_one_time_slips_are_no_lessons(world, shop, reply):
    debug(world, shop, reply).edit("importer.py")
    assert lessons(world) == []


def passage(message, best):
    said = statements(message)
    found = best_passage(said, [0.9 if best in each.text else 0.01 for each in said])
    return found and found.text


def test_a_passage_takes_in_the_sentence_that_names_its_subject():
    message = "## Cause\n- **`rsync -a`** copies the owner too (line 12).\n- It fails on the mounted share.\nFix it?"
    assert passage(message, "fails") == "`rsync -a` copies the owner too. It fails on the mounted share."


def test_a_passage_whose_subject_is_a_code_block_is_not_proposed():
    assert (
        passage("```py\nx = f()\n```\nThis returns None whenever the cache is cold, which breaks callers.", "None")
        is None
    )


def test_a_long_sentence_is_cut_between_clauses():
    start = "The proxy closes idle connections after sixty seconds " + "and again " * 14 + "without a word"
    assert passage(f"{start}, so every long export " + "really " * 20 + "fails.", "proxy") == f"{start}."


PIECES = [
    "It ",
    "The cause is that ",
    "`a.b`",
    "**",
    "```",
    "\n",
    "- ",
    ". ",
    ", so ",
    ":",
    "word " * 20,
    "(",
    "原因。",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40), st.randoms())
def test_any_passage_fits_a_proposal_and_points_into_its_message(pieces, random):
    message = "".join(pieces)
    said = statements(message)
    if found := best_passage(said, [random.random() for _ in said]):
        assert 0 < len(found.text) <= LONGEST_PROPOSAL
        assert "\n" not in found.text
        assert message[slice(*found.span)].strip()


def test_a_passage_takes_in_a_fix_that_follows_a_code_block_but_not_that_of_another_problem():
    cause = "`rsync -a` copies the owner too, which the mounted share refuses."
    fix = "The fix is to run `rsync` without the owner, as `rsync -rt`."
    assert passage(f"{cause}\n```\nchown failed\n```\n{fix}", "refuses") == f"{cause} {fix}"
    other = "## Locale\nDates are sorted as text.\nFix: set the collation before sorting anything."
    assert passage(f"{cause}\n{other}", "refuses") == cause


def test_a_passage_takes_in_what_its_pronoun_means():
    message = "Webhooks arrive twice after a timeout. `handle()` stores them without checking the event id."
    assert passage(message, "handle") == message


@pytest.mark.parametrize(
    "text",
    [
        "I've fixed the bug in `total()`: the discount wasn't applied before the tax, so the invoices were too high.",
        "The cache in `Cart` is probably stale, because nothing clears it when a price changes in the admin pages.",
        "`Cart` sends those to the queue before the commit, so the worker fails to find the rows that it is told of.",
        "`Cart` has two fields.",
    ],
)
def test_a_passage_that_narrates_guesses_points_back_or_explains_nothing_is_flawed(text):
    assert flaws(text) > flaws(CAUSE) == 0


def test_a_lesson_is_tied_to_the_projects_file_not_to_a_worktrees_copy_or_the_changelog(world, shop):
    debug(world, shop).edit(".worktrees/fix/db/runner.py").edit("CHANGELOG.md")
    assert lessons(world)[0]["trigger"].startswith("edit db/runner.py; read db/runner.py; error")


def test_a_lesson_in_a_closing_report_is_tied_to_what_was_edited_for_that_request(world, shop):
    log = world.claude(shop).user("rename the button").edit("web/button.ts").user("why does the migration still fail?")
    log.edit("db/runner.py").shell("make migrate").shell("make test").shell("make lint").agent(FINDING)
    assert lessons(world)[0]["trigger"] == "edit db/runner.py; read db/runner.py"
