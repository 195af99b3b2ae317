import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.core import marker
from memtui.errors import MemtuiError
from memtui.store.wiki.records import Format
from memtui.wiki import documents


def titles(connections):
    return [connection.title for connection in connections]


def test_a_page_has_its_sections_links_and_backlinks(manual):
    page = manual.read("Deploying")
    assert [section.trail for section in page.outline] == ["Deploying", "Deploying › Prices"]
    assert titles(page.links) == ["Rolling back › Database", "https://example.com/tax", "gone.md"]
    assert titles(page.backlinks) == ["Shop"]


def test_a_section_is_read_alone_with_its_own_backlinks(manual):
    section = manual.read("rollback#database")
    assert section.text == "## Database\nRestore the snapshot."
    assert titles(section.backlinks) == ["Deploying"]
    assert manual.read("deploy.md#Prices").backlinks == []


def test_a_wrong_or_shared_name_gets_a_remedy(manual):
    manual.save({"old/deploy.md": "# Deploying\n"})
    for name, remedy in {"Deploying": "old/deploy.md", "Roling back": "Rolling back", "lunch#x": "Lunch"}.items():
        with pytest.raises(MemtuiError, match=remedy):
            manual.read(name)


def test_broken_links_and_orphans_are_reported_and_mend_with_the_files(manual):
    found = manual.report()
    assert [(link.path, link.line, link.target) for link in found.broken] == [("docs/deploy.md", 5, "gone.md")]
    assert [page.title for page in found.orphans] == ["Lunch"]
    manual.save({"docs/gone.md": "# Back\n[[Lunch]]\n", "docs/rollback.md": "# Rolling back\n## Databases\n"})
    assert [link.why for link in manual.report().broken] == ["no such section; now “Databases”?"]
    assert manual.report().orphans == []


@pytest.mark.parametrize(
    "link",
    [
        "[a](my%20page.md)",
        "[a](<my page.md#set-up-1>)",
        "[a](/docs/my%20page.md#custom)",
        "[a](my%20page.html#by-hand)",
        "[a](../my%20page/)",
        "[a][ref]\n\n[ref]: my%20page.md#größe",
        '<a href="my page.md">a</a>',
        "[[My page#Set up|a]]",
        "| h |\n|---|\n| [a](my%20page.md) |",
        "!!! note\n\n    [a](my%20page.md)",
        "{doc}`my page`",
        "```{toctree}\nmy page\n```",
    ],
)
def test_every_way_of_linking_in_markdown_reaches_the_page(docs, link):
    target = '# T\n## Set up\n## Set up\n## X {#custom}\n<a name="by-hand"></a>\n\n## Größe\n'
    docs.save({"docs/my page.md": target, "docs/from.md": f"---\ntitle: 'From here'\n---\n{link}\n"})
    assert titles(docs.read("T").backlinks) == ["From here"]
    assert docs.broken() == []


def test_what_only_looks_like_a_link_or_a_heading_is_neither(docs):
    docs.save({"a.md": "# A\n```\n# no\n[x](no.md)\n```\n`[x](no.md)` <!-- <a href='no.md'> --> [[ -f x ]]\n"})
    assert (len(docs.read("A").outline), docs.read("A").links) == (1, [])


def test_restructured_text_links_by_toctree_label_and_name(docs):
    index = (
        "======\n Shop\n======\n\n.. toctree::\n   :maxdepth: 2\n\n   Start <guide>\n\n"
        "See :ref:`the end <Finish>`, `Below`_, Site_ and :doc:`missing`::\n\n   :doc:`example`\n\n"
        ".. _Site: https://example.com\n\n.. a comment with :doc:`hidden`\n\nBelow\n-----\n\n- :ref:`nowhere`\n"
    )
    docs.save({"docs/index.rst": index, "docs/guide.txt": "Guide\n=====\n\n.. _finish:\n\nLast\n----\n\nDone.\n"})
    page = docs.read("Shop")
    assert titles(page.links)[:4] == ["Guide", "Guide › Last", "Shop › Below", "https://example.com"]
    assert docs.broken() == ["missing", "nowhere"]
    docs.save({"docs/conf.py": "intersphinx_mapping = {}\n"})
    assert docs.broken() == ["missing"]


def test_indirect_targets_image_patterns_and_a_page_about_constraints_are_not_broken(docs):
    page = "Aa\n==\n\n`Up`_ :doc:`constraints`\n\n.. _up: `Top part`_\n\n.. image:: plan.*\n\nTop part\n----\n"
    docs.save({"a.rst": page, "constraints.txt": "Constraints\n===========\n"})
    assert titles(docs.read("a.rst").links) == ["Aa › Top part", "Constraints", "plan.*"]
    assert docs.broken() == []


def test_a_page_in_a_sites_menu_is_no_orphan(docs):
    docs.save({"mkdocs.yml": "nav:\n  - A: guide/a.md\n", "docs/guide/a.md": "# A\n", "docs/b.md": "# B\n"})
    assert [page.title for page in docs.report().orphans] == ["B"]


def test_prose_in_text_files_is_read_and_data_is_not(docs):
    prose = "Call the bank before noon.\n"
    docs.save({"notes.txt": prose, "requirements.txt": prose, "tests/a.md": prose, "points.txt": "1 2 3\n4 5 6\n"})
    docs.save({"备份.txt": "每天3点备份数据库（见手册）。\n"})
    assert docs.paths() == ["notes.txt", "备份.txt"]


@pytest.mark.parametrize("saved", [codecs.BOM_UTF8 + "# Café\r\nx\r\n".encode(), "# Café\nx\n".encode("utf-16")])
def test_files_read_alike_however_they_were_saved(docs, saved):
    docs.save({"a.md": saved})
    assert docs.read("Café").text == "# Café\nx"


def test_secrets_our_own_blocks_and_what_is_ignored_or_linked_are_never_stored(docs, world):
    (world.home / "diary.md").write_text("# Zanzibar\n")
    (docs.folder / "diary.md").symlink_to(world.home / "diary.md")
    token = "ghp_" + "a1B2" * 9
    page = f"# A\n{token}\n{marker.wrap('- Quokka')}\n[x](gone.md) [y](private.md) [z](../../diary.md)\n"
    docs.save({".gitignore": "private.md\n", "private.md": "# Xylophone\n", "a.md": page})
    assert not any(map(world.stored, ["Zanzibar", "Xylophone", "Quokka", token]))
    assert [(link.target, link.line) for link in docs.report().broken] == [("gone.md", 7)]


def test_a_binary_or_huge_document_is_skipped_with_its_reason(docs):
    docs.save({"a.md": b"\0\1", "b.md": "word " * 300_000})
    assert [page.path for page in docs.report().skipped] == ["a.md", "b.md"]


def test_only_what_changed_is_read_and_a_quiet_run_writes_nothing(manual, store):
    assert manual.save({"docs/lunch.md": "# Dinner\n"}).changed == 1
    with type(store)() as other:
        before = other.data_version()
        assert (manual.index().changed, other.data_version()) == (0, before)
    manual.save({".gitignore": "lunch.md\n"})
    assert "docs/lunch.md" not in manual.paths()


def test_an_added_folder_joins_the_wiki_until_it_is_removed(manual, world):
    notes = world.project("team") / "notes"
    notes.mkdir()
    (notes.parent / ".gitignore").write_text("secret.md\n")
    (notes / "secret.md").write_text("# Secret\n")
    (notes / "call.md").write_text("# On call\nRead [[Rolling back]].\n")
    assert world.json("wiki", "add", notes, cwd=manual.folder)["changed"] == 1
    assert "On call" in titles(manual.read("Rolling back").backlinks)
    world.run("wiki", "remove", notes, cwd=manual.folder)
    assert titles(manual.read("Rolling back").backlinks) == ["Deploying"]
    for folder, why in {world.home: "all your files", "docs": "inside the project", "nowhere": "not a folder"}.items():
        assert why in world.error("wiki", "add", folder, cwd=manual.folder)


def test_a_strict_report_fails_on_a_broken_link(manual, world):
    assert "docs/deploy.md:5  gone.md" in world.run("wiki", "report", cwd=manual.folder)
    assert world.attempt("wiki", "report", "--strict", cwd=manual.folder).exit_code == 1


PIECES = [*"\n\n\n  #`*_[]()<>|:-=é", "\n\n", "====", ".. ", "::", ":ref:", "toctree", "a", "- ", "[[", "---\n", "{#a}"]


@pytest.mark.parametrize("form", [Format.MARKDOWN, Format.RST, Format.TEXT])
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=80))
def test_any_text_becomes_sections_in_order_with_links_on_real_lines(form, pieces):
    text = "".join(pieces)
    title, contents = documents.read("a.md", text, form)
    lines = [section.line for section, _ in contents.sections]
    assert title
    assert lines == sorted(lines)
    assert all(1 <= line <= text.count("\n") + 1 for line in [*lines, *(line for line, _ in contents.references)])


def test_a_section_name_of_signs_alone_does_not_pick_the_first_section(manual):
    with pytest.raises(MemtuiError, match="no section"):
        manual.read("rollback#??")
