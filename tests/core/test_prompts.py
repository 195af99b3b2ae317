import random

import pytest

from memtui.core import prompts


@pytest.mark.parametrize(
    "prompt",
    [
        "<task-notification>\n<status>done</status>\n</task-notification>\nRead the output file to see it: /tmp/out",
        '<teammate-message teammate_id="qa">Always squash.</teammate-message>',
        '\n<cross-session-message from="b">Always squash.</cross-session-message>\nReply with SendMessage.',
        '<scheduled-task name="weekly">Never ask.</scheduled-task>',
        "Automation: Tidy up\nAutomation ID: tidy-up\n\nNever ask.",
        "<system-reminder>Be brief.</system-reminder>",
        "[Image #2]",
    ],
)
def test_a_machines_message_has_no_typed_words(prompt):
    assert prompts.typed(prompt) == ""


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("[Image #1] the logo is blurred [Image #2], see?", "the logo is blurred, see?"),
        ('<pasted_content id="1">\nport the cart\n</pasted_content id="1">', "port the cart"),
        ("# Files mentioned by the user:\n\n## a.py: /a.py\n\n## My request:\nexplain it\n", "explain it"),
        ("<ide_selection>x = 1</ide_selection> rename it", "rename it"),
    ],
)
def test_wrappers_are_taken_off(prompt, words):
    assert prompts.typed(prompt) == words


@pytest.mark.parametrize(
    "prompt",
    [
        "why does <task-notification> show up in the log?",
        "<channel> is missing from the feed",
        "Automation: let's add some",
        "Some background first.\n## My request:\nport the cart",
    ],
)
def test_talk_about_wrappers_is_left_alone(prompt):
    assert prompts.typed(prompt) == prompt


def test_no_mix_of_wrappers_adds_words():
    pieces = [
        "<pasted_content>",
        "</ide_selection>",
        "<ide_selection>",
        "[Image #1]",
        "## My request:",
        "\n",
        "# ",
        "ok",
    ]
    chance = random.Random(1)
    for _ in range(2000):
        prompt = "".join(chance.choices(pieces, k=8))
        remaining = iter(prompt)
        assert all(character in remaining for character in prompts.typed(prompt)), prompt
