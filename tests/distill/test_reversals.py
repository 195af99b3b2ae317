"""What a later message takes back is not proposed as current."""

import pytest

from tests.distill.lessons.test_lessons import CAUSE, debug

pytestmark = pytest.mark.usefixtures("models")

RULE = "From now on always use pnpm in this repo, never npm."


def reversed_later(world, word):
    world.run("sync")
    [memory] = [memory for memory in world.memories() if word in memory["text"]]
    return any(doubt.startswith("Reversed later") for doubt in memory["doubts"])


@pytest.mark.parametrize("later", ["forget what I said about pnpm, it was a bad idea", "npm is fine after all"])
def test_a_rule_that_the_user_takes_back_in_another_session_is_doubted(world, shop, later):
    world.claude(shop, days_ago=5).user(RULE)
    assert not reversed_later(world, "Always use pnpm")
    world.codex(shop).user(later)
    assert reversed_later(world, "Always use pnpm")


def test_scratch_that_takes_back_only_the_message_before_it(world, shop):
    log = world.claude(shop).user("Never force-push to a shared branch, that is a rule here.").agent("Understood.")
    log.user(RULE).agent("Noted.").user("hmm, scratch that")
    assert reversed_later(world, "pnpm")
    assert not reversed_later(world, "force-push")


@pytest.mark.parametrize("later", ["never mind the footer, fix the header", "actually, use pnpm for the docs site too"])
def test_a_change_of_mind_on_something_else_leaves_a_rule_alone(world, shop, later):
    world.claude(shop, days_ago=5).user(RULE).agent("Noted.").user(later)
    assert not reversed_later(world, "Always use pnpm")


def test_saying_a_rule_again_clears_the_doubt(world, shop):
    world.claude(shop, days_ago=5).user(RULE).agent("Noted.").user("scratch that")
    assert reversed_later(world, "pnpm")
    world.claude(shop).user(RULE)
    assert not reversed_later(world, "pnpm")


def test_a_lesson_that_the_agent_corrects_is_doubted(world, shop):
    debug(world, shop, days_ago=5).edit("db/runner.py")
    assert not reversed_later(world, CAUSE)
    correction = "I was wrong about `PRAGMA foreign_keys` and the migration's transaction. The constraints were on."
    world.claude(shop).user("it still happens").shell("make migrate").agent(correction)
    assert reversed_later(world, CAUSE)
