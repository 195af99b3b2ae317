from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.core import marker
from memtui.errors import MemtuiError
from memtui.sharing.entries import PageEntry, SkillEntry, cleaned
from memtui.sharing.packs import packfile
from tests.support.limits import finishes, fragments

SAMPLE = Path(__file__).with_name("format-1.mempack").read_text()
TRICKY = st.text(st.sampled_from(list("\"\\\n\t '#[]=a界\x7f")) | st.characters(codec="utf-8"))


def test_a_pack_of_format_1_opens_and_is_written_back_the_same():
    assert packfile.dumps(packfile.loads(SAMPLE.encode()).entries[::-1]) == SAMPLE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_pack_saved_on_windows_reads_like_a_clean_one(encoding):
    saved = (SAMPLE + "\n\n").replace("\n", "\r\n").encode(encoding)
    assert packfile.loads(saved) == packfile.loads(SAMPLE.encode())


@given(TRICKY, TRICKY)
def test_any_text_survives_the_file(one, other):
    entries = [
        cleaned(SkillEntry(id="a", name="a", when="w", steps=(f"x{one}", f"{other}y"))),
        cleaned(PageEntry(id="b", path="a.md", text=f"x{one}\n{other}")),
    ]
    assert packfile.loads(packfile.dumps(entries).encode()).entries == entries


def test_a_pack_cut_at_any_byte_is_refused():
    for length in range(len(SAMPLE) - 1):
        with pytest.raises(MemtuiError, match=r"cut short|not a memory pack"):
            packfile.loads(SAMPLE.encode()[:length])


@given(st.integers(0, len(SAMPLE)), st.integers(0, 20), st.binary(max_size=6))
def test_damage_gives_a_sentence_or_sound_entries(start, length, junk):
    data = SAMPLE.encode()
    try:
        entries = packfile.loads(data[:start] + junk + data[start + length :]).entries
    except MemtuiError:
        return
    assert entries == [cleaned(entry) for entry in entries]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("pack = 1", "pack = 2", "newer memtui"),
        ("memtui-pack", "other", "not a memory pack"),
        ('"Answer briefly."', '"Answer', "line 8"),
        ("rationale", "rationle", "unknown field `rationle`"),
        ('"decision"', '"whim"', "whim"),
        ("run npm", "fly npm", "trigger is not valid"),
        ("Answer briefly.", "long " * 500, "the limit is 2,000"),
        ("Answer briefly.", "token=a1" * 9_000, "the limit is 2,000"),
        ('rationale = "', 'rationale = "' + "token=a1" * 9_000, "the limit is 2,000"),
        ('when = "', 'when = "' + "token=a1" * 9_000, "the limit is 20,000"),
        ("Answer briefly.", marker.BEGIN + marker.END, "no text"),
        ("notes/on-call.md", "../../on-call.md", "leaves the project's folder"),
        ("notes/on-call.md", "/etc/on-call.md", "leaves the project's folder"),
        ('"scripts/bump.sh"', '"~/bump.sh"', "leaves the project's folder"),
        ('"scripts/bump.sh"', "'a\\..\\..\\b'", "leaves the project's folder"),
        ('"cut-a-release"', '"../release"', "lower-case letters"),
        ("8b7e6d5c4b3a2f10", "3f9a1c0b7d2e4a58", "Two items have the id"),
        ("[end]", "#" * packfile.LARGEST + "\n[end]", "larger than 8 MB"),
        ("[end]", '[[memory]]\ntext = "x"\n' * 5000 + "[end]", "the limit is 5,000"),
        ("[end]", "x = " + "[" * 5000 + "\n[end]", "damaged"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_pack_is_refused_with_the_reason_and_changes_nothing(dev, old, new, reason):
    (path := dev.home / "bad.mempack").write_text(SAMPLE.replace(old, new))
    assert reason in dev.error("import", path)
    assert dev.memories() == dev.json("skills", "list") == dev.incoming() == []


def test_a_pack_written_by_hand_needs_only_texts_and_is_cleaned(dev):
    secret = "ghp_" + "a1B2" * 9
    text = f"Deploy with {secret}\\U000e0041\\u001b[2J {marker.BEGIN}- old{marker.END}"
    (path := dev.home / "own.mempack").write_text(f'memtui-pack=1\n[[memory]]\ntext="{text}"\n[end] # done')
    assert [dev.json("import", path)["new"] for _ in range(2)] == [1, 0]
    [kept] = dev.texts()
    assert kept.startswith("Deploy with [redacted:")
    assert kept.endswith("]")
    assert not dev.stored(secret)


def test_no_repeated_fragment_makes_reading_a_pack_quadratic():
    pieces = ["a.", '"a".', "a . ", "[", "[a.", "{a=", '"""', "'", "\\", " ", "\n", "[[memory]]\n", "token=", "1"]
    assert finishes(f"""
from contextlib import suppress
from memtui.errors import MemtuiError
from memtui.sharing.packs import packfile
for fragment in {fragments(pieces, 10)!r}:
    for form in ("%sa = 1", "x = %s", "[[memory]]\\ntext = '%s'"):
        body = form % (fragment * (300_000 // len(fragment)))
        with suppress(MemtuiError):
            packfile.loads(("memtui-pack = 1\\n" + body + "\\n[end]\\n").encode())
""")
