import os
import time

import pytest

from memtui.config import ModelSettings
from memtui.inference.models import Models
from memtui.instructions import claims, relations
from memtui.instructions.checking import check_project
from memtui.records import Kind, Memory, Origin
from memtui.sources.instructions import markdown
from memtui.sources.projects import project_at
from tests.support.instructions import install, problems, stated, write

PNPM = "Use pnpm in this repo, never npm."


def propose(world, store, shop, text, log=None):
    """As if it had been found in the user's words."""
    (log or world.claude(shop)).user(text)
    world.run("sync", "--logs-only")
    project_id = project_at(store, shop).id
    turn = next(t for s in store.sessions.recent(project_id) for t in store.turns.of(s.id) if t.text == text)
    with store.transaction():
        memory = store.memories.add(Memory(text, Kind.CONVENTION, project_id, Origin.SAID, turn.at))
        store.memories.add_evidence(memory.id, turn.id, text)
    return memory


def test_problems_come_worst_first_and_the_summary_fits_in_a_line(world, shop):
    write(shop / "run.py", "")
    rules = "- Keep it small.\n- Keep it small.\n- See `old.py`.\n- Use tabs.\n- Never use tabs.\n- Again `old.py`.\n"
    write(shop / "CLAUDE.md", rules)
    world.claude(shop).user("hello")
    world.codex(shop).user("hello")
    world.run("sync", "--logs-only")
    assert world.run("instructions", "--marked", cwd=shop).splitlines() == [
        "CLAUDE.md: Codex works here, but loads none of the project's instructions. Run `ln -s CLAUDE.md AGENTS.md`.",
        "CLAUDE.md:4: Contradicts CLAUDE.md:5: “Never use tabs.”",
        "CLAUDE.md:3: `old.py` does not exist.",
        "CLAUDE.md:2: Says the same as CLAUDE.md:1.",
        "25 tokens a session, 1 uninformed agent, 1 contradiction, 1 dead reference, 1 duplicate",
    ]
    (shop / "AGENTS.md").symlink_to("CLAUDE.md")
    write(shop / "old.py", "")
    assert world.json("instructions", "--summary", cwd=shop)["summary"].endswith("n, 1 contradiction, 1 duplicate")


def test_each_file_and_section_shows_what_it_costs_a_session(world, shop):
    write(shop / "CLAUDE.md", f"# All\n## A\n{'a' * 394}\n## B\n{'b' * 188}\n")
    write(shop / "api/CLAUDE.md", "c" * 80)
    write(world.home / ".claude/CLAUDE.md", "d" * 40)
    files = world.json("instructions", cwd=shop)
    assert [(file["tokens"], file["tokens_when_loaded"]) for file in files] == [(150, 150), (0, 20), (10, 10)]
    assert [(each["title"], each["tokens"]) for each in files[0]["sections"]] == [("All", 150), ("A", 100), ("B", 49)]
    assert world.json("instructions", "--summary", cwd=shop)["tokens"] == {"claude-code": 160}


def test_only_the_users_agents_count_and_only_files_that_one_loads_together(world, shop):
    install("claude-code", "gemini-cli")
    write(world.home / ".hermes/skills/x/README.md", "Left by an installer of Skills.")
    rules = "".join(f"- Module {n} keeps {'its own log ' * 300}\n" for n in range(7))
    write(shop / "CLAUDE.md", f"{rules}- Use tabs.\n")
    write(shop / "GEMINI.md", f"{rules}- Never use tabs.\n")
    assert problems(world, shop) == []
    install("copilot-cli", "hermes")
    assert problems(world, shop) == [
        "CLAUDE.md:6: Hermes stops reading after line 5: its limit is 20,000 characters.",
        "CLAUDE.md:8: Contradicts GEMINI.md:8: “Never use tabs.”",
        "GEMINI.md: It repeats 7 statements of CLAUDE.md, and Copilot CLI loads both.",
    ]
    assert "Use tabs.  [contradiction, not loaded]" in world.run("instructions", cwd=shop)
    files = {file["path"]: file for file in world.json("instructions", cwd=shop)}
    assert files[str(shop / "CLAUDE.md")]["statements"][-1]["marks"] == ["contradiction", "past cap"]


def test_shared_steps_shared_options_and_exceptions_for_a_folder_are_no_problems(world, shop):
    part = "1. Run the checks.\n\n- `--tag`: Which tag to use.\n\n```sh\ngit pull\n```\n"
    write(shop / "CLAUDE.md", f"Use tabs.\n\n## Add\n{part}\n## Remove\n{part}")
    write(shop / "legacy/CLAUDE.md", "Never use tabs.")
    assert problems(world, shop) == []


@pytest.mark.parametrize(
    ("one", "other", "are_opposed"),
    [
        ("**Always use `t.Parallel()` in tests.** It is faster.", "Don't use `t.Parallel()` in tests.", True),
        ("Tests must not hit the network.", "Tests should hit the network.", True),
        (PNPM, "Install packages with npm.", True),
        ("Use tabs instead of spaces.", "Indent with spaces.", True),
        ("Use yarn for installs.", "Use pnpm for installs.", True),
        ("Indent with tabs.", "Indent with 2 spaces.", True),
        ("Add type hints to all public functions.", "Do not add type hints.", True),
        ("Use semicolons.", "Omit semicolons.", True),
        ("Use yarn for the website.", "Use pnpm for the API.", False),
        ("Indent with 2 spaces.", "Indent with spaces.", False),
        ("Add type hints to public functions.", "Do not add type hints to tests.", False),
        (PNPM, "Never use npm.", False),
        (PNPM, "Publish to npm.", False),
        (PNPM, "Use npm only for publishing.", False),
        ("In tests, use mocks.", "In production, never use mocks.", False),
        ("Lint before a commit.", "Never lint after a commit.", False),
        ("Use the repository's root for git paths, not cwd.", "Use cwd.", False),
    ],
)
def test_the_words_alone_show_a_plain_contradiction(one, other, are_opposed):
    sentences = [(key, each) for key, text in enumerate((one, other)) for each in claims.sentences(text)]
    assert claims.opposites(sentences) == ({(0, 1)} if are_opposed else set())


def test_two_files_that_give_one_name_different_values_contradict_each_other(world, shop):
    choices = "- `mode = fast` skips the cache.\n- `mode = slow` fills it.\n"
    write(shop / "CLAUDE.md", f"## Jobs\n- `retries = 3`, as the network is flaky.\n{choices}")
    write(shop / "CLAUDE.local.md", "## Jobs\n- Fail early: `retries = 0`.\n- Here `mode = off`.\n")
    assert problems(world, shop) == ["CLAUDE.md:2: Contradicts CLAUDE.local.md:2: “Fail early: `retries = 0`.”"]


def test_a_dead_name_in_a_code_block_is_given_with_its_own_line(world, shop):
    write(shop / "Makefile", "test:\n")
    write(shop / "CLAUDE.md", "```sh\nmake test\nmake docs\n```\n")
    assert problems(world, shop) == ["CLAUDE.md:3: `make docs` is not defined."]


def test_the_model_finds_a_changed_figure_and_a_repeat_in_other_words(world, shop, models):
    write(
        shop / "CLAUDE.md", "- Use TypeScript strict mode.\n- Keep lines under 80 characters.\n- The API is on port 80."
    )
    rules = "- TypeScript must be in strict mode.\n- Keep lines under 120 characters.\n- The web app runs on port 5173."
    write(shop / "CLAUDE.local.md", rules)
    assert [each["marks"] for each in stated(world, shop).values()] == [["duplicate"], ["contradiction"], []] * 2


def test_a_proposal_is_doubted_until_the_files_and_the_code_agree_with_it(world, shop, store, models):
    rules = write(shop / "CLAUDE.md", "- We never use npm here, only pnpm. It is much faster.\n- Indent with tabs.\n")
    code = write(shop / "run.py", "counts = {'checkpoints_count': 1}")
    texts = PNPM, "Never indent with tabs.", "Always write the `steps_count` field.", "Write dates as ISO 8601."
    proposals = [propose(world, store, shop, text) for text in texts]
    check_project(store, models, proposals[0].project_id)
    assert [store.doubts.of(memory.id) for memory in proposals] == [
        ["It is already in CLAUDE.md:1."],
        ["CLAUDE.md:2 says otherwise."],
        ["`steps_count` does not exist in the code."],
        [],
    ]
    rules.unlink()
    write(code, "counts = {'steps_count': 1}")
    world.run("code", "index", cwd=shop)
    check_project(store, models, proposals[0].project_id)
    assert store.doubts.counts() == {}


@pytest.mark.parametrize(("written_days_ago", "marks"), [(9, ["said again"]), (0, [])])
def test_a_rule_counts_as_ignored_only_if_it_was_said_after_it_was_written(world, shop, store, written_days_ago, marks):
    write(shop / "CLAUDE.md", f"- {PNPM}\n")
    world.git(shop, "add", ".")
    world.git(shop, "commit", "-m", "rules", f"--date={int(time.time()) - written_days_ago * 86400}")
    propose(world, store, shop, PNPM)
    assert stated(world, shop)[PNPM]["marks"] == marks


def test_a_rule_said_to_an_agent_that_does_not_load_it_was_not_ignored(world, shop, store):
    os.utime(write(shop / "CLAUDE.md", f"- {PNPM}\n"), (1, 1))
    propose(world, store, shop, PNPM, world.codex(shop))
    assert stated(world, shop)[PNPM]["marks"] == []


def test_a_check_parses_and_judges_only_what_changed(shop, store, models, monkeypatch):
    write(shop / "CLAUDE.md", "- Keep lines under 80 characters.\n- Keep lines short, for the reviewers.\n")
    project_id, parsed, judged = project_at(store, shop).id, [], []
    check_project(store, models, project_id)
    parse = markdown.parse
    monkeypatch.setattr(markdown, "parse", lambda text: parsed.append(text) or parse(text))
    monkeypatch.setattr(relations, "_judge_statements", lambda _store, _models, *pair: judged.append(pair))
    write(shop / "CLAUDE.local.md", added := "Keep lines under 120 characters.")
    check_project(store, models, project_id)
    assert parsed == [added]
    assert {added in pair for pair in judged} == {True}


def test_a_contradiction_with_a_memory_needs_no_model(world, shop, store):
    write(shop / "CLAUDE.md", "- Use tabs.\n")
    memory = world.json("add", "Never use tabs.", cwd=shop)
    check_project(store, Models(ModelSettings()), memory["project_id"])
    assert stated(world, shop)["Use tabs."]["contradicts"] == [{"memory": memory["id"]}]
