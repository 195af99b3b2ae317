import pytest

from memtui.codegraph import lookup
from memtui.codegraph.overview import project_map, sessions_that_edited


def reached(repo, *arguments):
    return {step["name"] for step in repo.json("impact", *arguments)["reached"] if step["kind"] != "module"}


@pytest.mark.parametrize(
    "name",
    ["total", "Cart.total", "Cart::total()", "shop.cart.Cart.total", "shop.Cart.total", "cart.py:total", "cart.py:9"],
)
def test_a_symbol_is_found_however_it_is_named(till, name):
    (found,) = till.json("definition", name)
    assert (found["name"], found["file"], found["line"]) == ("Cart.total", "shop/cart.py", 8)
    assert "round_cents(sum" in found["source"]


def test_a_wrong_name_gets_a_suggestion(till):
    assert "Did you mean round_cents?" in till.error("callers", "round_cent")
    assert "No symbol" in till.error("callers", "Other.total")
    assert "No symbol" in till.error("callers", "%' OR 1; \udcff")


def test_outline_callers_callees_and_find(till):
    assert [s["name"] for s in till.json("outline", "cart.py")] == [
        "shop/cart.py",
        "Cart",
        "Cart.__init__",
        "Cart.total",
    ]
    assert till.run("callers", "round_cents") == "shop/cart.py:9  Cart.total calls round_cents (shop/money.py:1)\n"
    assert [edge["target"] for edge in till.json("callees", "render")] == ["Cart", "Cart.total"]
    assert [edge["file"] for edge in till.json("callers", "shop/page.py")] == ["tests/test_page.py"]
    assert [s["name"] for s in till.json("find", "RENDER")] == ["render", "test_render"]


def test_a_question_sees_edits_that_were_not_indexed_yet(till):
    till.save({"shop/new.py": "from .money import tax\ndef due(): tax(1)"})
    assert "due" in till.run("callers", "tax")


def test_impact_gives_paths_and_the_tests_that_are_reached(till):
    found = till.json("impact", "round_cents")
    assert found["reached"][-1]["path"] == ["round_cents", "Cart.total", "render", "test_render"]
    assert till.run("impact", "money.py", "--tests") == "tests/test_page.py\n"
    assert "      ← test_render  tests/test_page.py:5" in till.run("impact", "round_cents")
    assert reached(till, "round_cents", "--depth", 1) == {"Cart.total"}
    assert till.json("impact", "round_cents", "--depth", 1)["cut_short"]
    assert reached(till, "tax") == set()


def test_impact_passes_through_constructors_overrides_and_callbacks(till):
    till.write(
        {
            "pay.py": """
                class Method:
                    def pay(self): ...
                class Card(Method):
                    def pay(self): ...
                class Cash(Method):
                    def pay(self): super().pay()
                def checkout(method: Method): method.pay()
                def route(): register(checkout)
            """
        }
    )
    assert reached(till, "Card.pay") == {"checkout", "route"}
    assert reached(till, "Cart.__init__") == {"render", "test_render"}


def test_the_diffs_impact_starts_from_the_symbols_that_changed(till):
    till.commit()
    assert till.json("impact")["changed"] == []
    money = (till.folder / "shop/money.py").read_text()
    till.save({"shop/money.py": money.replace("return 0", "return 1"), "new file.py": "def new(): ..."})
    assert {s["name"] for s in till.json("impact")["changed"]} == {"tax", "new", "new file.py"}
    till.world.git(till.folder, "checkout", "-q", "-b", "topic")
    till.save({"shop/money.py": money.replace(", 2", "")})
    till.commit()
    assert till.json("impact", "--since", "main", "--tests") == ["tests/test_page.py"]
    assert "git knows no" in till.error("impact", "--since", "--output=x")


def test_removing_a_function_reaches_the_code_that_still_calls_it(till):
    till.commit()
    till.save({"shop/money.py": None})
    assert till.json("impact", "--tests") == ["tests/test_page.py"]


@pytest.mark.parametrize(
    ("suffix", "definition", "caller"),
    [
        ("java", "class Bell {\n%s}", "class Door {\n  void open(Bell bell) {\n    bell.chime();\n  }\n}"),
        ("cs", "class Bell {\n%s}", "class Door {\n  void open(Bell bell) {\n    bell.chime();\n  }\n}"),
        ("cpp", "struct Bell {\n%s};", "struct Door {\n  void open(Bell bell) {\n    bell.chime();\n  }\n};"),
    ],
)
def test_removing_a_method_that_no_keyword_introduces_reaches_its_callers(till, suffix, definition, caller):
    till.write({f"Bell.{suffix}": definition % "  void chime() {}\n", f"Door.{suffix}": caller})
    till.commit()
    till.save({f"Bell.{suffix}": definition % ""})
    assert "Door.open" in {symbol["name"] for symbol in till.json("impact")["changed"]}


def test_before_the_first_commit_everything_is_the_diff(till):
    till.world.git(till.folder, "add", "shop/money.py")
    assert {"tax", "render"} <= {s["name"] for s in till.json("impact")["changed"]}


def test_the_map_has_languages_folders_symbols_and_commits(till):
    assert project_map(till.store, till.id + 1).lines() == []
    till.commit("Add the cart")
    lines = till.run("map").splitlines()
    assert lines[:2] == ["- Languages: python (5 files)", "- Main folders: shop/ (4), tests/ (1)"]
    assert "Cart (shop/cart.py)" in lines[2]
    assert lines[3].endswith(": Add the cart")
    assert "shop/cart.py" in till.json("map")["commits"][0]["files"]


def test_a_symbol_shows_its_memories_and_the_sessions_that_edited_its_file(till, world):
    world.run("add", "Round prices with `round_cents`.", cwd=till.folder)
    world.run("add", "Keep round_cents_fast private.", cwd=till.folder)
    money = {"file_path": str(till.folder / "shop/money.py")}
    world.claude(till.folder).user("Make round_cents exact").tool("Edit", money)
    world.claude(till.folder).user("Add tax").tool("Edit", money)
    world.claude(till.folder).user("Only look").tool("Read", money)
    world.claude(till.folder).user("Another one").tool("Edit", {"file_path": str(till.folder / "old/shop/money.py")})
    world.run("sync", "--logs-only")
    (symbol,) = lookup.definitions(till.store, till.id, "round_cents")
    edits = sessions_that_edited(till.store, till.id, symbol)
    prompts = [(till.store.sessions.get(edit.session_id).first_prompt, edit.names_symbol) for edit in edits]
    assert prompts == [("Make round_cents exact", True), ("Add tax", False)]
    assert [m["text"] for m in till.json("definition", "round_cents")[0]["memories"]] == [
        "Round prices with `round_cents`."
    ]


@pytest.mark.parametrize("path", ['say "hi".py', "back\\slash.py"])
def test_the_diff_finds_a_change_in_a_file_whose_name_git_quotes(repo, path):
    repo.save({path: "def greet():\n    return 1\n"})
    repo.commit()
    repo.save({path: "def greet():\n    return 2\n"})
    assert [symbol["name"] for symbol in repo.json("impact")["changed"]] == ["greet"]


def test_an_edit_in_a_deleted_worktree_counts_although_its_name_starts_as_the_projects(till, world):
    till.commit()
    world.git(till.folder, "worktree", "add", "-q", tree := till.folder.with_name("shop-fix"))
    world.claude(tree).user("Add tax").edit("shop/money.py")
    world.run("sync", "--logs-only")
    world.git(till.folder, "worktree", "remove", tree)
    assert len(till.json("definition", "tax")[0]["sessions"]) == 1
