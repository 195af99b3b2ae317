from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.core.calls import Call
from memtui.core.conditions import met
from memtui.distill.triggers import triggers

CASES = [block.splitlines() for block in Path(__file__).with_name("rules.txt").read_text().strip().split("\n\n")[1:]]


def call_of(line):
    call = Call("/shop", "/shop")
    verb, _, rest = line.partition(" ")
    if verb == "edit":
        call.edit(*rest.split(" :: "))
    elif verb == "read":
        call.read(rest)
    else:
        call.run(line)
    return call


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0][:50])
def test_a_rule_is_met_by_the_calls_that_it_bears_on_and_not_by_near_misses(case):
    rule, *calls = case
    trigger = triggers.suggest(rule)
    assert bool(trigger) == bool(calls), trigger
    assert [f"{'+' if met(trigger, call_of(line[2:])) else '-'} {line[2:]}" for line in calls] == calls, trigger


WORDS = sorted(
    {word for case in CASES for word in case[0].split()} | set('` `` " ; unless adding * | - ( {a,b}'.split())
)


@given(st.one_of(st.text(), st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)))
def test_whatever_the_rule_its_suggestion_is_a_valid_trigger(rule):
    trigger = triggers.suggest(rule)
    assert triggers.checked(trigger) == trigger


@pytest.mark.parametrize(
    ("rule", "call", "strength"),
    [
        ("Never force-push.", "git push -f", "hold"),
        ("Never: push to main", "git push origin main", "hold"),
        ("Don'ts: rebase", "git rebase main", "hold"),
        ("Don't use immer or zustand.", "pnpm add zustand", "hold"),
        ("Agents must not run terraform apply.", "terraform apply", "hold"),
        ("Ask me before committing.", "git commit", "hold"),
        ("Never commit for me.", "git commit", "hold"),
        ("`dist/` is generated.", "edit dist/a.js", "hold"),
        ("Never touch the Gradle wrapper.", "edit gradlew", "hold"),
        ("Never touch the Gradle wrapper.", "./gradlew build", None),
        ("No need to ask before pushing.", "git push", None),
        ("Don't wait for me before committing.", "git commit", None),
        ("Feel free to commit before running the tests.", "git commit", None),
        ("Don't use emojis.", "npm add emojis", None),
        ("Don't commit straight to main.", "git commit", "note"),
        ("Prefer rg over grep.", "grep x", "note"),
        ("Tests should be short.", "edit tests/test_a.py", "note"),
        ("Don't add tests for getters.", "edit tests/test_a.py", "note"),
        ("The mirror does not support `git lfs`.", "git lfs pull", "note"),
        ("The bot never runs `npm publish` on forks.", "npm publish", "note"),
        ("Run the whole suite before reporting that the tests pass.", "pytest", "note"),
    ],
)
def test_only_bans_and_preconditions_hold_a_call(rule, call, strength):
    condition = met(triggers.suggest(rule), call_of(call))
    assert (condition and condition.strength) == strength
