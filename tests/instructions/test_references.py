import os
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.instructions.references import references
from memtui.instructions.repository import Repository
from memtui.store.memory.instruction_records import Checks
from tests.support.instructions import write

FILES = {
    "src/shop/money.py": "def to_cents(x):\n    return {'unit_price': x, 'log': 'var/shop.log'}\n",
    "src/shop/tax/rates.py": "class Rate: ...",
    "docs/old.md": "`legacy_total()` adds up.",
    ".lintrc.yaml": "",
    ".gitignore": "dist/\nshop\n!src/shop\n",
    "Makefile": "test lint:\n\ttrue\n",
    "package.json": '{"scripts": {"build": "tsc", "test:unit": "true"}}',
    "mise.toml": '[tasks."db:up"]\nrun = "true"\n',
    "mise-tasks/db/down": "",
}
TREE = """repo/
├── src/shop/
│   ├── money.py     # amounts
│   ├── bills/
│   │   └── pdf.py
│   ├── <name>.py
│   └── tax/
│       └── ...
├── dist/
├── .env
├── package.json
├── docs/
└── Makefile
"""


@pytest.fixture
def dead(shop):
    for name, text in FILES.items():
        write(shop / name, text)

    def find(text, checks=None):
        return list(Repository(shop).dead([(each, shop) for each in references(text)], checks or Checks()).values())

    return find


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("Handlers live in `src/handlers/`.", "`src/handlers/` does not exist."),
        ("Handlers live in src/shop/handlers.py.", "`src/shop/handlers.py` does not exist."),
        ("`shop/tax/rules`: the rules", "`shop/tax/rules` does not exist."),
        ("Rates are in `lib/rates.py:12`.", "`lib/rates.py` does not exist. Did you mean `src/shop/tax/rates.py`?"),
        ("Follow `.lintrc.yml`.", "`.lintrc.yml` does not exist. Did you mean `.lintrc.yaml`?"),
        ("Read [the guide](docs/guide.md#top).", "`docs/guide.md` does not exist."),
        ("See @docs/guide.md", "`docs/guide.md` does not exist."),
        ("Call `legacy_total()` before saving.", "`legacy_total` does not exist in the code."),
        ("Call `money.toEuros`.", "`money.toEuros` does not exist in the code."),
        ("Always write the steps_count field.", "`steps_count` does not exist in the code."),
        ("Use `to_euros()`, never `to_cents()`.", "`to_euros` does not exist in the code."),
        ("Run `make docs` first.", "`make docs` is not defined."),
        ("Tests:\n```sh\nmake lint && CI=1 pnpm test:e2e  # slow\n```", "`pnpm test:e2e` is not defined."),
        ("`mise run db:reset`", "`mise run db:reset` is not defined."),
        ("`is_open() = true` for all.", "`is_open` does not exist in the code."),
        ("Call `Rate.as_percent()`.", "`Rate.as_percent` does not exist in the code."),
        ("`src/bills.py` creates bills, like the tools do.", "`src/bills.py` does not exist."),
        ("If it fails, read `src/bills.py`.", "`src/bills.py` does not exist."),
        ("Bills are in `src\\shop\\bills.py`.", "`src/shop/bills.py` does not exist."),
        ("账单在`src/bills.py`里。", "`src/bills.py` does not exist."),
        ("Rates are in `src/shop/rate*.py`.", "No file matches `src/shop/rate*.py`."),
        ("See [`bills.py`](mdc:src/bills.py).", "`src/bills.py` does not exist."),
        ("See `docs/OLD.md`.", "`docs/OLD.md` does not exist. Did you mean `docs/old.md`?"),
        (f"```\n{TREE}```", "`src/shop/bills` does not exist."),
        ("```text\nsrc/\n  shop/\n    money.py\n    bills.py  # old\n```", "`src/shop/bills.py` does not exist."),
        ("`python -m pytest src/test_a.py::test_b`", "`src/test_a.py` does not exist."),
        ("```\npython scripts/seed.py --all\n```", "`scripts/seed.py` does not exist."),
    ],
)
def test_what_the_repository_lacks_is_named(dead, text, sentence):
    assert dead(text) == [sentence]


@pytest.mark.parametrize(
    "text",
    [
        "Money goes through `to_cents()` in `money.py`, `shop/money`, `src/tax/` and `./src/shop/`.",
        "Set the `unit_price` field. It logs to `var/shop.log`, and builds into `dist/main.py`.",
        "Run `make test`, `npm run build`, `mise run db:up`, `mise run db:down`, `pnpm install` and `just go`.",
        "Never use `legacy_total()` or `src/old/`. Use `to_cents()` instead of `to_float()`.",
        "Create `src/new.py` for it. Name tests like `test_thing.py`, in `snake_case`, as `src/foo/bar.py`.",
        "Push to `origin/main`, send `application/json`, import `@scope/ui` and `github.com/a/b.py`.",
        "Use TypeScript and/or Node.js with `os.getcwd()`, `RUST_LOG` and `~/.config/app.py`.",
        "Put it in `src/<name>/*.py`, `../other/x.py` or `.claude/settings.json`, as https://a.io/b_c/d.py says.",
        "Edit `src/**/*.py`, `src/shop/*`, `src/*/tax/` and `dist/*.js`, on `feature/*`.",
        "Use `apply_patch`, `TodoWrite`, the `get_page` tool and `Path.read_text()`.",
        "Do NOT use: `legacy_total()`. ❌ `to_float()`. `to_pence()` (deleted). Read `src/local.py` if it exists.",
        "Example: [rules](mdc:src/rules.py). Examples: `a_1.py`, `a_2.py`. Call `addYourTool`.",
        "```\nout/\n├── report.json\n├── money.py\n└── logs/\n```",
        "Write ` ```ts a ` fences. Their names follow `first_second`, or `` `old_name` ``.",
        "Tables, all prefixed with `shop_`: `unit_prices`.",
        "```js\n// A comment/\nsrc\n  shop\n  gone\n```",
        "```python\nmake gone\n```",
    ],
)
def test_what_exists_or_is_not_claimed_to_is_left_alone(dead, text):
    assert dead(text) == []


def test_a_folder_outside_git_is_checked_too(world):
    write(world.home / "plain/src/a.py", "")
    (reference,) = references("See `src/b.py`.")
    assert Repository(world.home / "plain").dead([(reference, world.home / "plain")], Checks())


def test_a_project_without_code_has_no_dead_references(shop):
    write(shop / "README.md", "Soon.")
    assert Repository(shop).dead([(each, shop) for each in references("Call `to_cents()`.")], Checks()) == {}


def test_a_later_search_reads_only_changed_files_and_follows_them(dead, shop, monkeypatch):
    text, checks, read = "Call `to_cents()` and `to_euros()`.", Checks(), []
    assert dead(text, checks) == ["`to_euros` does not exist in the code."]
    monkeypatch.setattr("memtui.instructions.repository._CLOCK_SLACK", 0)
    monkeypatch.setattr(Repository, "_read", lambda _, path: read.append(path) or (shop / path).read_bytes())
    time.sleep(0.05)
    write(shop / "src/euro.py", "to_euros = 1")
    assert (dead(text, checks), read) == ([], ["src/euro.py"])
    os.remove(shop / "src/shop/money.py")
    assert dead(text, checks) == ["`to_cents` does not exist in the code."]


@given(
    st.lists(st.sampled_from([*"`/.()[]@_ \n", "```", "make ", "a_b", "x.py", "](", "é", "├ "]) | st.text(max_size=3))
)
def test_every_reference_stands_in_its_text(parts):
    text = "".join(parts)
    parts_named = [part for each in references(text) for part in each.name.split("/")]
    assert [part for part in parts_named if part not in text.replace("**", "")] == []
