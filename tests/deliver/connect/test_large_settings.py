import difflib
import json
import tomllib
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from memtui import diffs
from memtui.deliver.connect.receipts import Trace
from memtui.deliver.connect.settings_files import Entry, SettingsText, note_undo, undone
from memtui.text import diff_lines
from tests.support.limits import finishes, fragments

LINES = st.lists(st.sampled_from("aabbcdefgh"), max_size=30)
NAMES = st.text("ab .", min_size=1, max_size=3)
SCALARS = st.booleans() | st.integers(0, 99) | st.text('ab #"[]\n=', max_size=6)
TABLES = st.dictionaries(NAMES, SCALARS | st.dictionaries(NAMES, SCALARS, max_size=2), max_size=3)


def test_a_settings_file_of_megabytes_is_connected_and_given_back_within_bounds(world):
    history = [{"display": "fix it", "pasted": {}}] * 30
    projects = {f"/p{number}": {"history": history} for number in range(1500)}
    before = json.dumps({"mcpServers": {"a": {}}, "projects": projects}, indent=2)
    (path := world.home / ".claude.json").write_text(before)
    command = "from memtui.cli import memtui; memtui(['{}', 'claude', '--yes'])"
    assert finishes(command.format("connect"))
    assert "memtui" in json.loads(path.read_text())["mcpServers"]
    assert finishes(command.format("disconnect"))
    assert path.read_text() == before


@pytest.mark.parametrize(
    ("name", "form", "pieces", "length"),
    [
        ("a.json", '{"a": [%s]}', ["1,", '"a",', "{},", "[", '{"a":', "/*", "*/", "//\n", '"', "\\", " "], 100_000),
        ("a.toml", "%s", ["\n", "#\n", " ", "[[a]]\n", "[[mcp_servers.b]]\n", "a=1\n", '"', "["], 100_000),
        ("a.yaml", "a:\n%s", ["- 1\n", "#\n", "\n", " ", "- ", "[", "'", "a: "], 5_000),
    ],
    ids=["json", "toml", "yaml"],
)
def test_no_repeated_fragment_makes_editing_settings_quadratic(name, form, pieces, length):
    assert finishes(f"""
from contextlib import suppress
from pathlib import Path
from memtui.deliver.connect.settings_files import Entry, SettingsText
for each in {fragments(pieces, 6)!r}:
    with suppress(ValueError, RecursionError):
        settings = SettingsText(Path({name!r}), {form!r} % (each * ({length} // len(each))))
        settings.add(Entry(("mcp_servers", "memtui"), {{"args": ["mcp"]}}))
        settings.remove_ours([])
""")


@given(LINES, LINES)
def test_cutting_a_text_at_unique_lines_still_gives_a_true_diff(monkeypatch, old, new):
    monkeypatch.setattr(diffs, "_FEW_LINES", 4)
    rebuilt = []
    for tag, start, end, new_start, new_end in diffs.LineMatcher(old, new).get_opcodes():
        rebuilt += old[start:end] if tag == "equal" else new[new_start:new_end]
    assert rebuilt == new


@given(LINES, LINES)
def test_a_diff_reads_as_a_unified_diff(old, new):
    expected = list(difflib.unified_diff(old, new, n=2, lineterm=""))[2:]
    assert diff_lines("\n".join(old), "\n".join(new), line_numbers=True) == expected


@given(TABLES, st.none() | st.dictionaries(NAMES, TABLES, min_size=1, max_size=2))
def test_any_toml_takes_our_server_and_gives_it_up(data, servers):
    text = tomlkit.dumps(data | ({"mcp_servers": servers} if servers else {}))
    settings, trace = SettingsText(Path("config.toml"), text), Trace()
    settings.add(Entry(("mcp_servers", "memtui"), {"args": ["mcp"]}))
    assert tomllib.loads(settings.text)["mcp_servers"]["memtui"] == {"args": ["mcp"]}
    note_undo(trace, text, settings.text)
    assert undone(trace, settings.text) == text
    settings.remove_ours([])
    assert tomllib.loads(settings.text) == tomllib.loads(text)
