import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.sources.instructions import markdown
from tests.support.instructions import auto_memory, install, stated, write

RULES = """---
description: House rules
---
# Shop

Amounts are whole cents.
The café module is
frozen until spring.

<!-- a note
to myself -->
Never:
- push to main

## Don't
* Use npm

## Testing
```sh
make test
```

| Folder | Holds |
| --- | --- |
| api | routes |
"""
EXPECTED = [
    (6, "Amounts are whole cents."),
    (7, "The café module is frozen until spring."),
    (13, "Never: push to main"),
    (16, "Don't: Use npm"),
    (19, "Testing:\nmake test"),
    (25, "Folder: api · Holds: routes"),
]


@pytest.mark.parametrize(
    "saved",
    [
        *(RULES.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(RULES.replace("\n", end) for end in ("\r\n", "\r")),
        RULES.replace(".\n", ".  \n").replace("- push", "• push").replace("* Use", "*\xa0Use").rstrip(),
    ],
    ids=range(7),
)
def test_statements_stand_alone_on_their_lines_however_the_file_was_saved(world, shop, saved):
    write(shop / "CLAUDE.md", saved)
    assert [(each["line"], text) for text, each in stated(world, shop).items()] == EXPECTED


@given(st.lists(st.sampled_from([*RULES.split("\n"), "  - x", "> ", "\t", "-", "#", "§", "\xa0", "<!--"]) | st.text()))
def test_any_text_splits_into_statements_within_the_file(lines):
    text = "\n".join(lines).replace("\r", "")
    statements, sections = markdown.parse(text)
    for part in (*statements, *sections):
        assert 1 <= part.line <= part.last_line <= text.count("\n") + 1
    assert [each for each in statements if not each.text.startswith(each.lead) or not each.text] == []


def test_each_agent_loads_its_own_files(world, shop):
    install()
    files = {
        shop / "CLAUDE.md": ("Rule a. See @docs/more.md and `@docs/not.md`", ["claude-code", "copilot-cli"]),
        shop / "docs/more.md": ("Rule b, as in @../CLAUDE.md", ["claude-code", "copilot-cli"]),
        shop / "AGENTS.md": ("Rule c", ["cursor", "copilot-cli", "opencode"]),
        shop / "AGENTS.override.md": ("Rule d", ["codex", "hermes"]),
        shop / "api/AGENTS.md": ("Rule e", []),
        shop / ".cursor/rules/a.mdc": ("---\nglobs:\nalwaysApply: true\n---\nRule f", ["cursor"]),
        shop / ".cursor/rules/b.mdc": ("---\nglobs: *.py\n---\nRule g", []),
        shop / ".claude/rules/a.md": ("---\npaths:\n  - 'api/**'\n---\nRule h", []),
        shop / ".agent-memory/decisions.md": ("Rule i", []),
        shop / ".github/instructions/a.instructions.md": ('---\napplyTo: "**"\n---\nRule j', ["copilot-cli"]),
        world.home / ".claude/CLAUDE.md": ("Rule k", ["claude-code", "opencode"]),
        world.home / ".gemini/GEMINI.md": ("Rule l", ["gemini-cli"]),
        world.home / ".openclaw/workspace/USER.md": ("Rule m", ["openclaw"]),
        shop / "CODEBUDDY.md": ("Rule n", ["codebuddy"]),
    }
    for path, (text, _) in files.items():
        write(path, text)
    write(shop / "docs/not.md", "Not imported")
    found = stated(world, shop)
    assert {text: each["loaded_by"] for text, each in found.items()} == {
        text.split("\n")[-1]: agents for text, agents in files.values()
    }
    assert sorted(text for text, each in found.items() if each["scope"] == "global") == ["Rule k", "Rule l", "Rule m"]


@pytest.mark.parametrize(
    ("version", "beside", "loaded_by"),
    [
        ("2.1.277", "README.md", ["claude-code", "codebuddy"]),
        ("2.1.90", "README.md", ["codebuddy"]),
        ("2.2.0", "CLAUDE.local.md", ["codebuddy"]),
        ("2.2.0", "CODEBUDDY.md", ["claude-code"]),
    ],
)
def test_claude_code_and_codebuddy_fall_back_on_agents_md(world, shop, version, beside, loaded_by):
    install("codebuddy")
    write(auto_memory(world, shop).with_name("session.jsonl"), f'{{"type":"user","version":"{version}"}}\n')
    write(shop / "AGENTS.md", "Use pnpm.")
    write(shop / beside, "Something else.")
    assert stated(world, shop)["Use pnpm."]["loaded_by"] == loaded_by


def test_a_file_that_an_agent_may_or_may_not_load_is_not_counted_on(world, shop):
    install("claude-code", "cursor")
    write(shop / "AGENTS.md", "Use pnpm.")
    (file,) = world.json("instructions", cwd=shop)
    assert (list(file["agents"]), file["statements"][0]["loaded_by"]) == (["claude-code", "cursor"], ["cursor"])
    (shop / "AGENTS.md").rename(shop / "CLAUDE.md")
    (file,) = world.json("instructions", cwd=shop)
    assert (list(file["agents"]), file["statements"][0]["loaded_by"]) == (["claude-code", "cursor"], ["claude-code"])


def test_text_past_a_cap_is_marked_for_that_agent_alone(world, shop):
    write(auto_memory(world, shop) / "MEMORY.md", "".join(f"- Note {n}\n" for n in range(1, 202)))
    write(world.home / ".hermes/memories/USER.md", f"Likes tea\n§\n{'long ' * 280}\n§\nLikes jam")
    write(world.home / ".codex/config.toml", "project_doc_max_bytes = 12")
    write(shop / "AGENTS.md", "- Early one\n- Late one\n")
    found = stated(world, shop)
    texts = "Note 200", "Note 201", "Likes tea", "Likes jam", "Early one", "Late one"
    assert [found[text]["past_cap_of"] for text in texts] == [[], ["claude-code"], [], ["hermes"], [], ["codex"]]
    assert found["Note 200"]["scope"] == "project"


def test_a_link_to_another_agents_file_is_one_file(world, shop):
    install()
    (shop / "CLAUDE.md").symlink_to(write(shop / "AGENTS.md", "Use pnpm."))
    found = stated(world, shop)["Use pnpm."]
    assert not found["marks"]
    assert {"claude-code", "codex"} <= set(found["loaded_by"])


def test_secrets_and_files_that_are_not_instructions_stay_out_of_the_store(world, shop):
    token, key = (
        "ghp_" + "a1B2" * 9,
        "-----BEGIN RSA PRIVATE KEY-----\n\n" + "MIIEvQ" * 10 + "\n-----END RSA PRIVATE KEY-----",
    )
    write(shop / "CLAUDE.md", f"Deploy with {token}\n\n{key}\n\nSee @.env")
    (shop / "AGENTS.md").symlink_to(write(shop / ".env", "private words"))
    assert stated(world, shop)["See @.env"]["line"] == 8
    assert not any(map(world.stored, (token, "MIIEvQ", "private words")))


def test_a_file_that_cannot_be_read_is_set_aside_with_its_reason(world, shop):
    write(shop / "CLAUDE.md", "word " * 200_000)
    os.mkfifo(shop / "GEMINI.md")
    (shop / "AGENTS.md").symlink_to("AGENTS.md")
    write(world.home / ".codex/config.toml", "not = [toml")
    listing = world.run("instructions", cwd=shop)
    assert all(reason in listing for reason in ("larger than 512 KB", "not an ordinary file", "Cannot read it"))


def test_an_excluded_project_is_not_read(world, shop):
    write(shop / "CLAUDE.md", "Use pnpm.")
    world.settings(f'[watch]\nexclude_projects = ["{shop}"]')
    assert stated(world, shop) == {}
