import os
import signal
import subprocess
from collections import deque

import pytest

from memtui.codegraph import index, listing, lookup
from memtui.codegraph.parse import pool
from memtui.codegraph.source import MOST_LINES, read_lines
from memtui.errors import MemtuiError
from memtui.sources.projects import project_at
from memtui.store import Store
from memtui.store.code.records import EdgeKind
from tests.support.world import wait_until

SECRET = "ghp_" + "a1B2c3D4e5F6" * 3


def everything(store, project_id):
    edges = store.code.symbols.edges(project_id, tuple(EdgeKind))
    return [(e.kind, e.source.place, e.line, e.target.place, e.target.qualified) for e in edges]


def test_an_edit_redraws_only_the_files_that_rest_on_it(till):
    assert not till.index().has_news
    done = till.write({"shop/page.py": "\n\ndef render(): ...\n"})
    assert (done.changed, done.resolved) == (1, 2)
    assert till.edges() == {"Cart.total > round_cents", "test_render > render"}


def test_saving_a_file_unchanged_changes_nothing(till):
    assert not till.write({"shop/money.py": (till.folder / "shop/money.py").read_text()}).has_news


def test_after_any_series_of_changes_the_index_equals_a_fresh_one(repo, world):
    steps = [
        {"use.py": "from lib import make\nfrom new.deep import g\nmake().run(); g()", "main.go": "func main() { f() }"},
        {"lib.py": "from base import A\ndef make(): return A()"},
        {"base.py": "from root import Root\nclass A(Root): ...", "root.py": "class Root:\n  def run(self): ..."},
        {"root.py": "\n\nclass Root:\n  def other(self): ...\n  def run(self): ...", "other.go": "func g() {}"},
        {"base.py": "class A:\n  def run(self): ...", "other.go": "func f() {}"},
        {"new/deep.py": "def g(): ...", "a.ts": "import { h } from '~/b'; h()", "b.ts": "export function h() {}"},
        {"tsconfig.json": '{"compilerOptions": {"paths": {"~/*": ["*"]}}}'},
        {"lib.py": None, "lib/__init__.py": "def make(): ...", "tsconfig.json": "{}"},
        {"new/deep.py": b"\0", "other.go": None},
    ]
    counts = []
    for number, step in enumerate(steps):
        repo.write(step)
        with Store(world.root / f"fresh{number}" / "memtui.db") as fresh:
            project = project_at(fresh, repo.folder)
            index.index_project(fresh, project, repo.folder)
            assert everything(repo.store, repo.id) == everything(fresh, project.id), step
        counts.append(len(repo.json("calls")))
    assert counts == [0, 1, 3, 3, 4, 5, 6, 3, 1]


@pytest.mark.parametrize("phase", ["Parsing", "Resolving"])
def test_an_interrupted_run_is_finished_by_the_next(repo, phase):
    repo.save({f"m{n:02}.py": f"from m{n + 1:02} import f{n + 1}\ndef f{n}(): f{n + 1}()" for n in range(90)})

    def interrupt(doing, done, _):
        if doing == phase and done >= 50:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        index.index_project(repo.store, repo.project, repo.folder, interrupt)
    repo.index()
    assert len(repo.edges()) == 89


def test_files_that_are_not_really_source_are_skipped_with_their_reason(repo):
    repo.write(
        {
            "binary.c": b"\x7fELF\0\0",
            "huge.py": "x = 1\n" * 200_000,
            "bundle.js": "function a(){};" * 500,
            "package.json": "{nope",
            "table.py": f"ROW = {list(range(400))}\n" + "def f(): ...\n" * 60,
        }
    )
    reasons = {file["file"]: file["reason"].partition(":")[0] for file in repo.json("skipped")}
    assert reasons == {
        "binary.c": "binary",
        "bundle.js": "minified",
        "huge.py": "larger than 1 MB",
        "package.json": "not valid",
    }
    assert "was skipped (minified)" in repo.error("outline", "bundle.js")


@pytest.mark.parametrize(("death", "reason"), [(signal.SIGSEGV, "crashed"), (signal.SIGPROF, "more than 10 seconds")])
def test_a_file_that_kills_the_parser_costs_only_itself(repo, monkeypatch, death, reason):
    repo.save({"a.py": "def a(): ...", "c.py": "def c(): ..."})
    os.mkfifo(repo.folder / "b.py")  # holds the child at this file
    children, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: children.append(start(*a, **k)) or children[-1])
    answers = pool._stream(repo.folder, deque(pool.Request(f"{name}.py", 0) for name in "abc"))
    assert next(answers).facts
    children[0].send_signal(death)
    held, last = answers
    assert reason in held.skipped
    assert last.facts


def test_absurd_nesting_does_not_stop_the_rest(repo):
    nested = "".join(f"{' ' * n}if x:\n" for n in range(600)) + " " * 600 + "pass\n"
    chained = "".join(f"v{n + 1} = v{n}.f()\n" for n in range(3000)) + "x" + ".a()\\\n" * 3000
    lineage = "".join(f"class C{n}(C{n + 1}): ...\n" for n in range(1500, 0, -1)).split("\n")
    late = "def g(): v0.f()\n" + "".join(f"v{n} = v{n + 1}{'.f()' * 14}\n" for n in range(99, -1, -1))
    repo.write({"d.py": late, "a.py": nested, "b.py": chained, "c.py": "\n".join(lineage), "z.py": "def f(): f()"})
    assert repo.edges() == {"f > f"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_code_as_windows_saves_it_reads_the_same(repo, encoding):
    repo.write({"caisse à café.py": "# déjà\r\ndef prix_é(): ...\r\n\r\nprix_é()\r\n".encode(encoding)})
    assert [(c["name"], c["line"], c["target_line"]) for c in repo.json("calls")] == [("prix_é", 4, 2)]
    assert read_lines(repo.store, repo.id, "caisse à café.py", 2, 2).text == "def prix_é(): ..."


@pytest.mark.parametrize("in_git", [True, False])
def test_ignored_files_links_and_installed_packages_are_not_listed(world, in_git):
    folder = world.project("shop") if in_git else world.home / "plain"
    for name in "a.py", "build/b.py", "docs/c.log", "docs/keep.log", "node_modules/d.js":
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    (folder / ".gitignore").write_text("build/\n*.log\n")
    (folder / "docs/.gitignore").write_text("!keep.log\n")
    (folder / "link.py").symlink_to("a.py")
    (folder / "linked").symlink_to("build")
    paths = [file.path for file in listing.list_files(folder)]
    assert paths == [".gitignore", "a.py", "docs/.gitignore", "docs/keep.log"]


def test_the_home_folder_and_an_oversized_one_are_refused(world, repo, monkeypatch):
    assert "not a project" in world.error("code", "index")
    monkeypatch.setattr(listing, "MOST_FILES", 1)
    repo.save({"a.py": "", "b.py": ""})
    assert "more than 1 files" in repo.error("index")


def test_lines_are_read_only_from_indexed_files_that_are_still_inside_and_not_ignored(repo, world):
    (outside := world.home / "private").mkdir()
    (outside / "b.py").write_text("private")
    repo.write({".gitignore": ".env", ".env": "A=1", "a.py": "", "lib/b.py": "", "later.py": "", "ok.py": "1\n2\n3\n"})
    repo.commit()
    repo.save({".gitignore": ".env\nlater.py", "a.py": None, "lib/b.py": None})
    (repo.folder / "a.py").symlink_to(outside / "b.py")
    (repo.folder / "lib").rmdir()
    (repo.folder / "lib").symlink_to(outside)
    for path in (
        ".env",
        "later.py",
        "a.py",
        "lib/b.py",
        "../../private/b.py",
        str(outside / "b.py"),
        ".git/config",
        "\0",
    ):
        with pytest.raises(MemtuiError):
            read_lines(repo.store, repo.id, path)
    assert read_lines(repo.store, repo.id, str(repo.folder / "ok.py"), 2, 99).text == "2\n3"
    with pytest.raises(MemtuiError, match="lines 1 to 3"):
        read_lines(repo.store, repo.id, "ok.py", 4)
    repo.index()
    assert [file.path for file in repo.store.code.files(repo.id)] == [".gitignore", "ok.py"]


def test_reading_is_capped_and_secrets_are_neither_shown_nor_stored(repo, world):
    key = "-----BEGIN RSA PRIVATE KEY-----\n" + "MIIEowIBAAKCAQEA7b\n" * 3 + "-----END RSA PRIVATE KEY-----"
    repo.save({"a.py": f'TOKEN = "{SECRET}"\nKEY = """{key}"""\nlast = 7\n' + "\n" * 999})
    repo.commit(f"Use {SECRET}")
    repo.index()
    excerpt = read_lines(repo.store, repo.id, "a.py")
    assert excerpt.last_line == MOST_LINES
    assert SECRET not in excerpt.text
    assert read_lines(repo.store, repo.id, "a.py", 4, 7).text.split() == ['"""', "last", "=", "7"]
    assert not world.stored(SECRET)


def test_the_commit_hook_indexes_and_leaves_an_existing_hook_working(till):
    hook = till.folder / ".git/hooks/post-commit"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(theirs := "#!/bin/bash\ntouch ran\nexit 0")
    hook.chmod(0o755)
    till.run("hook")
    till.run("hook")
    assert hook.read_text().count("memtui code index") == 1
    till.save({"new.py": "def fresh(): ..."})
    till.commit("Add fresh")
    wait_until(lambda: till.store.code.commits(till.id))
    assert lookup.symbols_named(till.store, till.id, "fresh")
    assert (till.folder / "ran").exists()
    till.run("hook", "--remove")
    assert hook.read_text() == theirs


def test_the_commit_hook_leaves_no_trace_and_keeps_out_of_what_is_not_its_to_edit(repo, world):
    hook = repo.folder / ".git/hooks/post-commit"
    repo.run("hook")
    repo.run("hook", "--remove")
    assert not hook.exists()
    hook.write_text("#!/usr/bin/env python3\n")
    assert "not a shell script" in repo.error("hook")
    world.git(repo.folder, "config", "core.hooksPath", ".husky")
    assert "shared with other people" in repo.error("hook")
    assert hook.read_text() == "#!/usr/bin/env python3\n"
