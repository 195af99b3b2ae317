import pytest

from memtui.codegraph import coverage


def remarks(repo, *arguments):
    return repo.world.attempt("code", *arguments, cwd=repo.folder).stderr


def skipped(repo):
    return {gap["file"]: gap["reason"].partition(":")[0] for gap in repo.json("skipped")}


@pytest.fixture
def vendored(till, world):
    """`vendor/kit` is a submodule, and `ios/Pay.swift` names `round_cents`."""
    kit = till.folder / "vendor/kit"
    till.save({"vendor/kit/kit.py": "def inside(): ...", "ios/Pay.swift": "round_cents(1)", "ios/Main.swift": ""})
    world.git(kit, "init", "-q")
    world.git(kit, "add", ".")
    world.git(kit, "commit", "-qm", "Start")
    till.commit()
    return till


def test_a_complete_answer_has_no_warning(till):
    till.save({"README.md": "Call round_cents.", "deploy.sh": "echo done"})
    assert remarks(till, "callers", "round_cents") == ""
    assert till.json("impact", "round_cents")["incomplete"] == ""


def test_everything_that_is_not_indexed_is_listed(vendored, world):
    vendored.save({"torn.py": "def f(:\n", "run.sh": "", "tab\t.py": "", "clone/a.py": "", "notes.txt": ""})
    world.git(vendored.folder / "clone", "init", "-q")
    (vendored.folder / "shared").symlink_to(world.home)
    (vendored.folder / "alias.py").symlink_to("shop/cart.py")
    assert skipped(vendored) == {
        "vendor/kit/": "submodule",
        "clone/": "nested git checkout",
        "shared": "link",
        "tab\\t.py": "unprintable file name",
        "ios/Main.swift": "Swift is not supported",
        "ios/Pay.swift": "Swift is not supported",
        "run.sh": "shell is not supported",
        "torn.py": "partly indexed",
    }
    assert "2 Swift files" in remarks(vendored, "index")


def test_a_script_without_a_suffix_is_listed_and_searched(till):
    till.save({"bin/close-day": "#!/usr/bin/env python\nround_cents(1)\n", "LICENSE": "Not a script."})
    for name in ("bin/close-day", "LICENSE"):
        (till.folder / name).chmod(0o755)
    assert skipped(till) == {"bin/close-day": "a script without a known suffix"}
    assert "is also named in bin/close-day" in remarks(till, "callers", "round_cents")


def test_what_a_sparse_checkout_leaves_out_is_listed_until_it_is_back(till, world):
    till.commit()
    world.git(till.folder, "sparse-checkout", "set", "shop")
    assert skipped(till) == {"tests/": "sparse-checkout folder"}
    world.git(till.folder, "sparse-checkout", "disable")
    assert skipped(till) == {}


@pytest.mark.parametrize(
    "question",
    [
        "find inside",
        "callers tax",
        "callers tax --json",
        "callees render",
        "calls",
        "map",
        "impact",
        "impact tax --tests",
    ],
)
def test_each_answer_says_that_it_may_be_incomplete(vendored, question):
    assert "This may be incomplete. Not fully indexed: 2 Swift files, 1 submodule." in remarks(
        vendored, *question.split()
    )


def test_an_impact_points_to_unindexed_files_that_name_the_symbol(vendored):
    vendored.save({"run.sh": "python -c 'round_cents(1)'", "other.sh": "round_cents_fast"})
    assert "`round_cents` is also named in ios/Pay.swift, run.sh." in vendored.run("impact", "round_cents")
    assert "1 submodule" in vendored.json("impact", "round_cents")["incomplete"]


def test_a_name_that_is_not_found_may_be_in_what_is_not_indexed(vendored):
    assert "not indexed" in vendored.error("definition", "inside")
    assert "vendor/kit/ is not indexed (submodule)" in vendored.error("outline", "vendor/kit/kit.py")
    assert "Swift is not supported" in vendored.error("outline", "Pay.swift")


def test_calls_that_could_not_be_resolved_are_pointed_out_but_not_those_into_a_library(till):
    till.write({"a.py": "import numpy\ndef f(cart, total):\n  cart.total()\n  numpy.ma.total()\n  total()"})
    assert "1 call of something named `total` could not be resolved: a.py:3." in remarks(till, "callers", "Cart.total")
    till.write({"a.py": ""})
    assert remarks(till, "callers", "Cart.total") == ""


def test_a_project_without_an_index_has_no_gaps(repo):
    assert coverage.gaps(repo.store, repo.id) == []
