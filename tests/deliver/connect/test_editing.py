import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from memtui.deliver.connect.json_text import JsonText
from memtui.deliver.connect.receipts import Trace
from memtui.deliver.connect.settings_files import Entry, SettingsText, note_undo, undone

ENTRIES = [
    Entry(("hooks", "a"), {"command": "/bin/memtui hook claude"}, listed=True),
    Entry(("mcpServers", "memtui"), {"args": ["mcp"]}),
]
NAMES = st.text("ab", min_size=1, max_size=2)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('ab #:/"{}\n,é', max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)
SETTINGS = st.fixed_dictionaries(
    {"z": VALUES},
    optional={
        "hooks": st.dictionaries(NAMES, st.lists(VALUES, max_size=2), max_size=2),
        "mcpServers": st.dictionaries(NAMES, VALUES, max_size=2),
    },
)


def check_round_trip(name, text, data):
    settings, trace = SettingsText(Path(name), text), Trace()
    were_empty = settings.empty_parents(ENTRIES)
    for entry in ENTRIES:
        settings.add(entry)
    assert settings.lacking(ENTRIES) == []
    note_undo(trace, text, settings.text)
    assert undone(trace, settings.text) == text
    settings.remove_ours(were_empty)
    assert settings.data == data


@given(SETTINGS, st.sampled_from([None, 0, 2, "\t"]))
def test_any_json_takes_our_keys_and_gives_them_up(data, indent):
    check_round_trip("a.json", json.dumps(data, indent=indent), data)


@given(SETTINGS, st.sampled_from([None, False, True]))
def test_any_yaml_takes_our_keys_and_gives_them_up(data, flow):
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style = flow
    yaml.dump(data, text := io.StringIO())
    check_round_trip("a.yaml", text.getvalue(), data)


@given(st.text('{}[]",:a1 \n/*\\'))
def test_any_text_is_read_as_json_reads_it_or_at_worst_refused(text):
    try:
        expected = json.loads(text)
    except ValueError:
        if text.strip() and not set(text) & set("/,"):  # comments and trailing commas are allowed here
            with pytest.raises(ValueError, match=r"not valid JSON|ends too early"):
                JsonText().load(text)
    else:
        assert JsonText().load(text) == expected


@given(SETTINGS, st.sampled_from([None, 0, 2]))
def test_valid_json_is_never_refused(data, indent):
    assert JsonText().load(json.dumps(data, indent=indent)) == data
