import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memtui.core import marker
from memtui.deliver import blocks, packs
from memtui.deliver.inert import inert
from memtui.deliver.items import HOT_BYTES, Item, Section
from memtui.records import SMALLEST_BUDGET

ITEMS = st.lists(
    st.tuples(st.sampled_from(Section), st.text("ab 語", min_size=1, max_size=30), st.integers(1, 60)), max_size=25
).map(lambda drawn: [Item(str(n), section, f"- {text * times}.", "") for n, (section, text, times) in enumerate(drawn)])


@given(ITEMS, st.integers(SMALLEST_BUDGET, 4000), st.text(max_size=80))
def test_a_pack_keeps_its_budget_and_accounts_for_every_item_whole(items, budget, project):
    pack = packs.fit(project, items, budget, items[:1])
    assert pack.tokens <= budget
    assert sorted(pack.included + pack.no_room, key=lambda item: int(item.key)) == items
    assert all(f"\n{item.text}\n" in pack.text for item in pack.included)
    assert sum(len(item.text.encode()) for item in pack.included if item.section is Section.HOT) <= HOT_BYTES
    assert marker.strip(pack.text) == ""


@given(
    st.lists(
        st.sampled_from(["@a/b", "@~/.ssh", "`", "``", "\\", " ", "\n", "x", "<!--", "-->", "(", "~~~", "\u200b"]),
        max_size=12,
    ).map("".join)
)
def test_no_text_can_import_a_file_or_open_a_comment(text):
    line = inert(text)
    tokens = MarkdownIt().parseInline(line)[0].children
    prose = " ".join(token.content for token in tokens if token.type != "code_inline")
    assert not re.search(r"(?<!\w)@\S|<!--|`", prose)
    assert not line.startswith(("```", "~~~"))
    assert not any(active in line for active in ("\n", "\u200b"))


@pytest.mark.parametrize(
    "text",
    [
        "Run `pnpm add @types/node`, and mail a@example.com",
        r"Logs are in `C:\logs\`, and match \d+\.log",
        "Quote as ``a`b``, indent by `    `, and read A --> B as a call",
    ],
)
def test_code_in_a_memory_is_left_as_written(text):
    assert inert(text) == text


@given(
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n"]),
    st.text("é# \nx", max_size=12),
)
def test_the_users_own_text_stays_byte_for_byte_however_it_was_saved(world, encoding, newline, own):
    path, before = world.home / "AGENTS.md", own.replace("\n", newline).encode(encoding)
    after = f"é later{newline}".encode({"utf-8-sig": "utf-8", "utf-16": "utf-16-le"}.get(encoding, encoding))
    path.write_bytes(before)
    path.write_bytes(blocks.with_block(path, marker.wrap("- old")) + after)
    path.write_bytes(once := blocks.with_block(path, marker.wrap("- new")))
    assert once.startswith(before)
    assert once.endswith(after)
    assert once == blocks.with_block(path, marker.wrap("- new"))
    assert "old" not in once.decode(encoding)


@pytest.fixture
def memories(world, shop):
    world.run("add", "I prefer short answers.", "--global")
    world.run("add", "We chose Postgres.", cwd=shop)
    return world.json("add", "Use pnpm, never npm.", cwd=shop)["id"]


def test_a_pack_has_global_and_project_memory_and_says_what_did_not_fit(world, shop, memories):
    world.run("add", "Posts are Markdown.", cwd=world.project("blog"))
    world.run("add", "Always " + "very " * 100 + "long.", cwd=shop)
    result = world.attempt("export", "--budget", 100, cwd=shop)
    assert all(part in result.stdout for part in ("short answers", "pnpm", "Postgres"))
    assert not any(part in result.stdout for part in ("Markdown", "very"))
    assert "1 did not fit" in result.stderr
    assert "Always very" in result.stderr


def test_a_tight_pack_keeps_what_the_task_needs(world, shop, models):
    world.run("add", "Passwords are hashed with argon2.", cwd=shop)
    for part in ("header", "footer", "menu", "table"):
        world.run("add", f"Always take the {part}'s colours and spacing from the design tokens.", cwd=shop)
    assert "argon2" not in world.run("export", "--budget", 70, cwd=shop)
    assert "argon2" in world.run("export", "--budget", 70, "--task", "store users' login credentials", cwd=shop)


@pytest.mark.parametrize(
    ("form", "place"),
    [
        ("agents", "AGENTS.md"), ("claude", "CLAUDE.md"), ("gemini", "GEMINI.md"),
        ("folder", ".agent-memory/conventions.md"),
        ("copilot", ".github/copilot-instructions.md"), ("cursor", ".cursor/rules/memtui.mdc"),
    ],
)  # fmt: skip
def test_each_format_goes_to_its_agents_place_and_writing_again_changes_nothing(world, shop, memories, form, place):
    (shop / "src").mkdir()
    world.run("export", "--format", form, cwd=shop / "src")
    written = (shop / place).stat().st_mtime_ns
    world.run("export", "--format", form, cwd=shop)
    assert (shop / place).stat().st_mtime_ns == written
    assert "pnpm" in (shop / place).read_text()
    assert (shop / place).read_text().startswith("---\n") == (form == "cursor")


def test_the_memory_folder_has_decisions_structure_and_recent_changes(world, shop, memories):
    (shop / "cart.py").write_text("def total(): ...\n")
    world.git(shop, "add", ".")
    world.git(shop, "commit", "-m", "Add the cart")
    world.run("code", "index", cwd=shop)
    world.run("export", "--format", "folder", cwd=shop)
    folder = shop / ".agent-memory"
    assert "Postgres" in (folder / "decisions.md").read_text()
    assert json.loads((folder / "project-structure.json").read_text())["languages"] == {"python": 1}
    assert json.loads((folder / "recent-changes.json").read_text())["commits"][0]["subject"] == "Add the cart"
    assert "Add the cart" not in world.run("export", cwd=shop)


def test_hermes_files_keep_their_entries_and_stay_under_their_caps(world, shop, memories):
    (folder := world.home / ".hermes/memories").mkdir(parents=True)
    (folder / "MEMORY.md").write_text(own := "Its own note. " * 80)
    for number in range(20):
        world.run("add", f"Rule {number} is about something that takes a whole line to say.", cwd=shop)
    world.run("export", "--format", "hermes", cwd=shop)
    notes = (folder / "MEMORY.md").read_text()
    assert notes.startswith(f"{own}\n§\n")
    assert len(own) + 300 < len(notes) < 2200
    assert "short answers" in (folder / "USER.md").read_text()


@pytest.mark.parametrize(("form", "text"), [("markdown", f"{marker.BEGIN}\nmy notes\n"), ("json", '{"mine": 1}')])
def test_a_file_that_cannot_be_written_safely_is_refused_and_untouched(world, memories, form, text):
    (path := world.home / "out").write_text(text)
    assert str(path) in world.error("export", "--format", form, "--output", path)
    assert path.read_text() == text


def test_a_linked_file_stays_a_link_with_its_mode(world, shop, memories):
    (shop / "AGENTS.md").write_text("mine\n")
    (shop / "AGENTS.md").chmod(0o664)
    (shop / "CLAUDE.md").symlink_to("AGENTS.md")
    world.run("export", "--format", "claude", cwd=shop)
    assert (shop / "CLAUDE.md").is_symlink()
    assert (shop / "AGENTS.md").stat().st_mode & 0o777 == 0o664


def test_an_export_past_what_codex_reads_says_so(world, shop, memories):
    assert "32 KiB" not in world.attempt("export", "--format", "agents", cwd=shop).stderr
    (shop / "AGENTS.md").write_text("- A rule.\n" * 4_000)
    assert "32 KiB" in world.attempt("export", "--format", "agents", cwd=shop).stderr
