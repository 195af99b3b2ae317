import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.codegraph.anchors import keep_despite_change, keep_skill_despite_change, reanchor
from memtui.codegraph.mentions import mentions
from memtui.records import Procedure, Scope
from memtui.review import review

MONEY = "def round_cents(amount):\n    return round(amount)\n"
RULE = "Round prices with `round_cents`."


@pytest.fixture
def rule(repo):
    repo.write({"money.py": MONEY})
    return review.add(repo.store, repo.id, RULE).id


def stale(repo, memory_id):
    return repo.store.memories.get(memory_id).stale


def test_a_memory_goes_stale_with_its_symbol_and_recovers_with_it(repo, rule):
    repo.write({"money.py": "RATE = 2\n"})
    assert stale(repo, rule) == "`round_cents` is gone from money.py."
    assert repo.store.memories.deliverable(repo.id) == []
    assert repo.store.memories.count_waiting(repo.id) == 1
    repo.write({"elsewhere.py": MONEY})
    assert not stale(repo, rule)


@pytest.mark.parametrize(
    ("text", "before", "after", "successor"),
    [
        (RULE, {"m.py": MONEY}, {"m.py": MONEY.replace("round_cents", "tidy")}, "`tidy` (m.py)"),
        (RULE, {"m.py": MONEY}, {"m.py": "", "n.py": MONEY.replace("round_cents", "tidy")}, "`tidy` (n.py)"),
        ("Use round_cents() here", {"m.py": MONEY}, {"m.py": "def round_to_cents(): 1"}, "`round_to_cents` (m.py)"),
        ("Use Cart.total", {"c.ts": "class Cart { total() {} }"}, {"c.ts": "class Bag { total() {} }"}, "`Bag.total`"),
        ("Run `make snap` first", {"Makefile": "snap:\n\tdump\n"}, {"Makefile": "backup:\n\tdump\n"}, "`backup`"),
        (
            "Check with pnpm run test:e2e.",
            {"package.json": '{"scripts": {"test:e2e": "playwright"}}'},
            {"package.json": '{"scripts": {"browser": "playwright"}}'},
            "`browser` (package.json)",
        ),
        ("Deploy by ./bin/go.sh", {"bin/go.sh": "up"}, {"bin/go.sh": None, "ops/go.sh": "up"}, "`ops/go.sh`"),
        ("See NOTES.md.", {"NOTES.md": "up"}, {"NOTES.md": None, "HOW.md": "up"}, "`HOW.md`"),
        ("Routes go in src/api/", {"src/api/a.md": ""}, {"src/api/a.md": None, "src/apis/a.md": ""}, "`src/apis/`"),
        ("金额用round_cents处理", {"m.py": MONEY}, {"m.py": MONEY.replace("round_cents", "tidy")}, "`tidy`"),
    ],
)
def test_the_reason_gives_the_likely_new_name(repo, text, before, after, successor):
    repo.write(before)
    memory = review.add(repo.store, repo.id, text)
    repo.write(after)
    assert f"it is probably now {successor}" in stale(repo, memory.id)


def test_what_was_already_there_is_not_offered_as_the_new_name(repo):
    repo.write({"money.py": MONEY + "def round_euros(): ..."})
    memory = review.add(repo.store, repo.id, RULE)
    repo.write({"money.py": "def round_euros(): ..."})
    assert stale(repo, memory.id) == "`round_cents` is gone from money.py."


@pytest.mark.parametrize(
    ("text", "goes_stale"),
    [
        ("Never call `round_cents`.", False),
        ("Don't use floor, ceil or round_cents() for prices.", False),
        ("Use Decimal instead of `round_cents`.", False),
        ("Prefer Decimal over round_cents.", False),
        ("`round_cents` is deprecated.", False),
        ("Replace `round_cents` with Decimal.", False),
        ("Use `format_price` everywhere.", False),
        ("Don't use floats, use `round_cents`.", True),
        ("Never store a price without `round_cents`.", True),
        ("Never use floats. Use `money.round_cents(x)`.", True),
        ("Use round_cents, not floor.", True),
        ("Don't forget to call round_cents.", True),
        ("Replace floor with `round_cents`.", True),
    ],
)
def test_only_a_memory_that_relies_on_the_thing_goes_stale(repo, text, goes_stale):
    repo.write({"money.py": MONEY})
    memory = review.add(repo.store, repo.id, text)
    repo.write({"money.py": ""})
    assert bool(stale(repo, memory.id)) is goes_stale


def test_ordinary_words_and_global_rules_are_not_tied_to_code(repo):
    repo.write({"a.py": MONEY + "class Colour:\n  black = 1\ndef prices(): ..."})
    review.add(repo.store, repo.id, "Format with `black`, and make prices clear.")
    review.add(repo.store, repo.id, RULE, scope=Scope.GLOBAL)
    repo.write({"a.py": ""})
    assert len(repo.store.memories.deliverable(repo.id)) == 2


def test_a_name_that_appears_later_is_anchored_then(repo):
    memory = review.add(repo.store, repo.id, RULE)
    repo.write({"money.py": MONEY})
    repo.write({"money.py": None})
    assert stale(repo, memory.id)


@pytest.mark.parametrize("text", ["x = (\ndef round_cents(amount\n", MONEY + "# padding\n" * 200_000], ids=len)
def test_a_file_that_cannot_be_parsed_just_now_makes_nothing_stale(repo, rule, text):
    repo.write({"money.py": text})
    assert not stale(repo, rule)


def test_keeping_a_stale_memory_lasts_and_can_be_undone(repo, rule):
    repo.write({"money.py": ""})
    assert not keep_despite_change(repo.store, rule).stale
    review.undo(repo.store)
    assert stale(repo, rule)
    keep_despite_change(repo.store, rule)
    for text in "A = 1", MONEY, "B = 2":
        repo.write({"money.py": text})
        assert not stale(repo, rule)


def test_an_edit_ties_the_memory_to_its_new_words_and_undo_to_the_old(repo, rule):
    repo.write({"money.py": MONEY.replace("round_cents", "to_cents")})
    review.edit(repo.store, rule, text="Round prices with `to_cents`.")
    assert not reanchor(repo.store, rule).stale
    repo.write({"money.py": ""})
    assert "`to_cents` is gone" in stale(repo, rule)
    review.undo(repo.store)
    assert "`round_cents` is gone" in reanchor(repo.store, rule).stale


def test_a_skill_goes_stale_with_a_command_that_it_runs(repo):
    repo.write({"Makefile": "dist:\n\tbuild\n", "bin/upload.sh": ""})
    steps = ("make dist --no-print-directory", "./bin/upload.sh <tag>")
    skill = repo.store.skills.add(repo.id, Procedure("release", "To release", "", steps, ""))
    repo.write({"bin/upload.sh": None})
    assert repo.store.skills.get(skill).stale == "`bin/upload.sh` is gone."
    assert not keep_skill_despite_change(repo.store, skill).stale
    repo.write({"Makefile": "wheel:\n\tbuild\n"})
    assert repo.store.skills.get(skill).stale.startswith("The target `dist` is gone from Makefile; it is probably now")


@given(st.text("ab_/.`(): -\né名", max_size=40) | st.text(max_size=40))
def test_whatever_is_mentioned_is_in_the_text(text):
    assert all(mention.name in text for mention in mentions(text))
