import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.core import marker
from memtui.distill.language import commands
from memtui.distill.language.clauses import clauses, prose, sentences
from memtui.distill.language.wording import stances, tidy
from memtui.records import Action, Purpose, Role, Turn

MESSY = st.lists(st.sampled_from([*"ab .,;:!?\n`\"'()-$>{}。語", " so ", "```", "we use", "e.g."]), max_size=60).map(
    "".join
)


def typed(text):
    return [text[slice(*span)] for span in prose(text)]


@given(MESSY)
def test_sentences_and_clauses_lose_no_character_and_repeat_none(text):
    pieces = [text[slice(*clause)] for sentence in sentences(text) for clause in clauses(text, sentence)]
    assert "".join("".join(pieces).split()) == "".join(text.split())


@given(MESSY)
def test_prose_is_always_the_turns_own_text_in_order(text):
    edges = [edge for span in prose(text) for edge in span]
    assert edges == sorted(edges)
    assert all("\n" not in sentence and sentence.strip() for sentence in typed(text))


def test_a_reason_stays_with_its_decision():
    text = "fix the page, we stay on 14 because the host has nothing newer"
    assert text[slice(*clauses(text, (0, len(text)))[-1])] == "we stay on 14 because the host has nothing newer"


@pytest.mark.parametrize(
    "pasted",
    [
        "```\nAlways close the file.\n```",
        "> never push to main",
        "src/a.py:12: never shadow a builtin",
        "TypeError: you must always pass a key",
        "$ make always",
        "Bitte immer die Tests laufen lassen, und nicht mit npm",
        "永远不要使用 npm",
    ],
)
def test_pasted_and_foreign_text_is_not_prose(pasted):
    assert typed(f"look at this\n{pasted}\nwhat is wrong?") == ["look at this", "what is wrong?"]


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("no!! and also we use pnpm here, never npm,", "We use pnpm here, never npm."),
        ("add a rule that tests go beside the source please", "Tests go beside the source."),
        ("write a rule that stops you from pushing", "Write a rule that stops you from pushing."),
        ("pnpm only, i mean it", "pnpm only, I mean it."),
        ("no comments in generated code", "No comments in generated code."),
        ("note-taking happens in docs/", "note-taking happens in docs/."),
    ],
)
def test_a_clause_loses_its_lead_in_and_nothing_else(said, kept):
    assert tidy(said) == kept


def test_a_huge_clause_is_cut_before_it_is_tidied():
    assert len(tidy("x " + "-" * 40_000 + "y")) < 1000


def test_what_a_statement_is_against_is_told_from_what_it_is_for():
    assert stances("Use pnpm, never npm") == {"pnpm": True, "npm": False}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cd api && uv run pytest -q", [("cd api", Purpose.LOOK), ("pytest", Purpose.TEST)]),
        ("CI=1 npm run lint:css 2>&1", [("npm run lint:css", Purpose.LINT)]),
        ("git -C web status", [("git status", Purpose.LOOK)]),
        ("python scripts/seed.py staging", [("seed.py", Purpose.WORK)]),
        ("python - <<EOF\nmake deploy\nEOF", [("python", Purpose.LOOK)]),
        ("kubectl get pods", [("kubectl get", Purpose.LOOK)]),
        ("npm version patch", [("npm version", Purpose.WORK)]),
    ],
)
def test_a_command_is_known_by_its_program_and_subcommand(line, expected):
    assert [(step.signature, step.purpose) for step in commands.steps(call(line))] == expected


def test_a_failure_that_a_pipe_hides_is_still_a_failure():
    steps = commands.steps(call("pytest | tail -3", "2 failed, 5 passed"))
    assert [step.failed for step in steps if step.purpose is Purpose.TEST] == [True]


@given(
    st.lists(
        st.sampled_from([*"a '\"\\$()|&;<>#=\n", "git ", "uv run ", "npx ", "python ", "-C ", "<<E\n"]), max_size=30
    ).map("".join)
)
def test_a_step_is_always_text_that_was_run(line):
    assert all(step.text in line for step in commands.steps(call(line)))


@given(
    st.lists(st.sampled_from(["- rule", "# Title", marker.END, "> quote", ""]), min_size=1, max_size=6),
    st.integers(0, 2),
)
def test_a_marked_block_is_stripped_even_when_escaped_or_cut_off(lines, damage):
    block = marker.wrap("\n".join("- " + line for line in lines))
    block = [
        block.replace("<", "&lt;").replace(">", "&gt;"),
        block.removesuffix(f"{marker.END}\n"),
        block.removeprefix(marker.BEGIN),
    ][damage]
    assert marker.strip(f"before\n{block}\nafter") == "before\nafter"


def call(command, output=""):
    return Turn(1, 1, Role.TOOL, command, 0, "", False, "Bash", Action.SHELL, (), output, False)
