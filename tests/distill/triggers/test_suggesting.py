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
