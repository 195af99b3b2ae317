import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.errors import MemtuiError
from memtui.instructions import editing
from memtui.instructions.audit import Audit
from memtui.instructions.places import Passage, passage_at
from memtui.instructions.reading import read_files
from memtui.records import Origin
from memtui.review import review
from memtui.sources.projects import project_at
from tests.support.instructions import install, stated, write

TOKEN = "ghp_" + "a1B2" * 9
RULES = "# Café rules\n\n- Install with npm.\n- Amounts are cents.\n\n<!-- mine -->\n"
GUIDE = """# Shop

## Money

Amounts are cents.

### Refunds

- Stripe webhooks must be idempotent.
- Never:
  - refund twice

```sh
make refund
make audit
```

## Style

Use tabs.
"""


def audit_of(store, folder):
    project_id = project_at(store, folder).id
    read_files(store, project_id)
    return Audit(store, project_id)


def act(world, shop, *arguments):
    return world.run("instructions", *arguments, "--yes", cwd=shop)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_an_edit_changes_no_other_byte_and_undo_brings_all_back(store, shop, encoding, newline):
    before = RULES.replace("\n", newline)
    file = write(shop / "CLAUDE.md", before.encode(encoding))
    audit = audit_of(store, shop)
    editing.apply(store, editing.edit(audit.project_id, passage_at(audit, f"{file}:3"), "Install with pnpm, née npm."))
    assert file.read_bytes() == before.replace("with npm", "with pnpm, née npm").encode(encoding)
    review.undo(store)
    assert file.read_bytes() == before.encode(encoding)


@pytest.mark.parametrize(
    ("before", "line", "text", "after"),
    [
        ("1. Old,\n   and long.  \n2. B.", 2, "New.", "1. New.  \n2. B."),
        ("> - [ ] Old rule here.", 1, "One\ntwo.", "> - [ ] One\n>       two."),
        ("* Old.\n", 1, "* New.", "* New.\n"),
        ("Never:\n- push to main\n", 2, "Never: push to prod", "Never:\n- push to prod\n"),
        ("- Run it.\n  ```sh\n  old\n  ```\n", 3, "a\n  b", "- Run it.\n  ```sh\n  a\n    b\n  ```\n"),
        ("|a|b|\n|-|-|\n|1|2|\n", 3, "|3|4|", "|a|b|\n|-|-|\n|3|4|\n"),
        ("Never:\n- push to main\n", 1, "Do not:", "Do not:\n- push to main\n"),
        ("## Old\n\nText.\n", 1, "New", "## New\n\nText.\n"),
    ],
)
def test_an_edit_keeps_the_markdown_around_it(store, shop, before, line, text, after):
    file = write(shop / "CLAUDE.md", before)
    audit = audit_of(store, shop)
    editing.apply(store, editing.edit(audit.project_id, passage_at(audit, f"{file}:{line}"), text))
    assert file.read_text() == after


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        ("- A.\n- Deploy,\n  slowly.\n- C.\n", 3, "- A.\n- C.\n"),
        ("A.\n\nB.\n\nC.\n", 3, "A.\n\nC.\n"),
        ("A.\n\nNever:\n- x\n- y\n\nC.\n", 3, "A.\n\nC.\n"),
        ("A.\nB.\nC.\n", 2, "A.\nC.\n"),
        ("Use pnpm\nDeploy from the\nBastion host\nUse UTC\n", 2, "Use pnpm\nUse UTC\n"),
        ("- Deploy on Monday.\n  - from the bastion\n\n- C.\n", 1, "- C.\n"),
        ("# T\n\n## A\n\nx.\n\n### B\n\ny.\n\n## C\n\nz.\n", 3, "# T\n\n## C\n\nz.\n"),
        (
            "## A\n\nx.\n<!-- memtui:begin -->\n- y.\n<!-- memtui:end -->\n",
            1,
            "<!-- memtui:begin -->\n- y.\n<!-- memtui:end -->\n",
        ),
    ],
)
def test_a_removal_takes_what_depends_on_it_and_leaves_its_neighbours(store, shop, before, line, after):
    file = write(shop / "CLAUDE.md", before)
    audit = audit_of(store, shop)
    editing.apply(store, editing.remove(audit.project_id, passage_at(audit, f"{file}:{line}")))
    assert file.read_text() == after


@given(
    st.lists(st.sampled_from([*GUIDE.split("\n"), "> x", "    code", "§", "|a|\n|-|\n|b|", "é."]), min_size=1),
    st.sampled_from(["\n", "\r\n"]),
    st.integers(0, 99),
    st.sampled_from(["edit", "remove", "move"]),
)
def test_any_act_on_any_file_is_undone_exactly(store, shop, lines, newline, pick, verb):
    before = "\n".join(["First rule.", *lines]).replace("\n", newline).encode()
    path = write(shop / "CLAUDE.md", before)
    audit = audit_of(store, shop)
    parts = [*audit.files[0].statements, *audit.files[0].labels, *audit.files[0].sections]
    passage = Passage(audit.files[0], parts[pick % len(parts)])
    if verb == "edit":
        plan = editing.edit(audit.project_id, passage, "New | words")
    elif verb == "move" and passage.statements:
        plan = editing.move(audit.project_id, passage)
    else:
        plan = editing.remove(audit.project_id, passage)
    editing.apply(store, plan)
    assert path.read_bytes() != before
    review.undo(store)
    assert path.read_bytes() == before
    assert store.memories.of(None) == []


def test_nothing_changes_unasked_but_the_diff_is_shown(world, shop):
    file = write(shop / "CLAUDE.md", RULES)
    done = world.attempt("instructions", "remove", "CLAUDE.md:3", cwd=shop, stdin="")
    assert done.exit_code == 1
    assert "\n-- Install with npm.\n" in done.stdout
    assert file.read_text() == RULES


def test_links_and_permissions_stay(world, shop):
    real = write(shop / "AGENTS.md", RULES)
    real.chmod(0o640)
    (shop / "CLAUDE.md").symlink_to("AGENTS.md")
    act(world, shop, "remove", "CLAUDE.md:3")
    assert ((shop / "CLAUDE.md").is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    os.link(real, shop / "GEMINI.md")
    act(world, shop, "edit", "AGENTS.md:3", "--text", "Amounts are pence.")
    assert "pence" in (shop / "GEMINI.md").read_text()


def test_a_file_that_changed_since_it_was_shown_is_left_alone(store, shop):
    file = write(shop / "CLAUDE.md", RULES)
    audit = audit_of(store, shop)
    passage = passage_at(audit, f"{file}:3")
    plan = editing.move(audit.project_id, passage)
    write(file, "- First.\n" + RULES)
    for attempt in (lambda: editing.apply(store, plan), lambda: editing.remove(audit.project_id, passage)):
        with pytest.raises(MemtuiError, match="changed meanwhile"):
            attempt()
    assert (file.read_text(), store.memories.of(None)) == ("- First.\n" + RULES, [])


def test_undo_keeps_what_was_written_elsewhere_since(world, shop):
    file = write(shop / "CLAUDE.md", RULES)
    act(world, shop, "remove", "CLAUDE.md:3")
    write(file, f"Above.\n\n{file.read_text()}Below.\n")
    world.run("undo")
    assert file.read_text() == f"Above.\n\n{RULES}Below.\n"


def test_an_undo_that_no_longer_fits_loses_nothing_and_blocks_no_earlier_one(world, shop, store):
    file = write(shop / "CLAUDE.md", RULES)
    world.run("add", "Use UTC.", cwd=shop)
    act(world, shop, "move", "CLAUDE.md:3")
    write(file, "All new.\n")
    assert "- Install with npm." in world.error("undo")
    world.run("undo")
    assert file.read_text() == "All new.\n"
    assert [memory.text for memory in store.memories.of(None)] == ["Install with npm."]


def test_a_secret_is_neither_shown_nor_stored_and_survives_the_undo_of_an_edit_around_it(world, shop):
    before = f"- Deploy with {TOKEN} on Monday.\n- Use UTC.\n"
    file = write(shop / "CLAUDE.md", before)
    assert TOKEN not in act(world, shop, "edit", "CLAUDE.md:1", "--text", f"Deploy with {TOKEN} on Friday.")
    assert not world.stored(TOKEN)
    world.run("undo")
    assert file.read_text() == before
    assert "does not keep" in world.attempt("instructions", "remove", "CLAUDE.md:1", "--yes", cwd=shop).stderr
    assert not world.stored(TOKEN)


def test_a_moved_section_keeps_its_headings_and_stays_out_of_the_pack(world, shop, store):
    file = write(shop / "CLAUDE.md", GUIDE)
    act(world, shop, "move", "CLAUDE.md:3")
    assert file.read_text() == "# Shop\n\n## Style\n\nUse tabs.\n"
    refunds = "- Stripe webhooks must be idempotent.\n- Never: refund twice\n```sh\nmake refund\nmake audit\n```"
    assert {(memory.text, memory.origin) for memory in store.memories.deliverable(None)} == {
        ("Money: Amounts are cents.", Origin.MOVED),
        (f"Money › Refunds:\n{refunds}", Origin.MOVED),
    }
    assert "idempotent" not in world.run("export", cwd=shop)
    assert "idempotent" in world.run("export", "--task", "handle Stripe refund webhooks", cwd=shop)


def test_forgetting_a_moved_memory_leaves_no_copy_for_undo(world, shop, store):
    file = write(shop / "CLAUDE.md", "- Use UTC.\n- Zanzibarco pays by cheque.\n")
    act(world, shop, "move", "CLAUDE.md:2")
    world.run("forget", store.memories.of(None)[0].id, "--yes")
    assert not world.stored("Zanzibarco")
    assert "nothing to undo" in world.error("undo")
    assert file.read_text() == "- Use UTC.\n"


@pytest.mark.parametrize(
    ("before", "place", "after"),
    [
        (None, "", "- Ask `@docs/me.md` first.\n"),
        ("* A.\r\n* B.", "", "* A.\r\n* B.\r\n* Ask `@docs/me.md` first.\r\n"),
        ("1. A.\n\nText.\n", ":1", "1. A.\n2. Ask `@docs/me.md` first.\n\nText.\n"),
        ("## A\nText.\n## B\n", ":1", "## A\nText.\n\n- Ask `@docs/me.md` first.\n\n## B\n"),
        (
            "- A.\n\n<!-- memtui:begin -->\n<!-- memtui:end -->\n",
            "",
            "- A.\n- Ask `@docs/me.md` first.\n\n<!-- memtui:begin -->\n<!-- memtui:end -->\n",
        ),
    ],
)
def test_an_approved_memory_is_added_where_the_user_says_and_imports_nothing(world, shop, before, place, after):
    file = shop / "CLAUDE.md" if before is None else write(shop / "CLAUDE.md", before)
    act(world, shop, "add", world.json("add", "Ask @docs/me.md first.", cwd=shop)["id"], f"CLAUDE.md{place}")
    assert file.read_bytes().decode() == after
    world.run("undo")
    assert (file.read_bytes().decode() if file.exists() else None) == before


def test_hooks_leave_out_an_added_memory_only_while_the_file_has_it(world, shop, store):
    install("claude-code")
    memory_id, project_id = world.json("add", "Use UTC.", cwd=shop)["id"], project_at(store, shop).id
    act(world, shop, "add", memory_id, "CLAUDE.md")
    assert (memory_id, "claude-code") in store.instructions.already_loaded(project_id)
    assert stated(world, shop)["Use UTC."]["marks"] == ["in memtui"]
    world.run("undo")
    assert store.instructions.already_loaded(project_id) == set()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["remove", "CLAUDE.md"], "Name the line"),
        (["remove", "CLAUDE.md:99"], "no statement at"),
        (["remove", "README.md:1"], "No agent loads"),
        (["edit", "CLAUDE.md:1", "--text", " "], "empty"),
        (["edit", "CLAUDE.md:1", "--text", "Café 日本."], "Save it as UTF-8"),
        (["move", "CLAUDE.md:2"], "imports a file"),
        (["remove", "CLAUDE.md:5"], "memtui wrote"),
        (["add", "1", "run.py"], "no instruction file"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(world, shop, arguments, cause):
    before = "- Café.\n- See @docs/a.md\n\n<!-- memtui:begin -->\n- Ours.\n<!-- memtui:end -->\n".encode("cp1252")
    file = write(shop / "CLAUDE.md", before)
    world.run("add", "Use UTC.", cwd=shop)
    assert cause in world.error("instructions", *arguments, "--yes", cwd=shop)
    assert file.read_bytes() == before
