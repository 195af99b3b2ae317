import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.core import conditions
from memtui.core.calls import Call, tool_call
from memtui.distill.triggers import triggers
from memtui.errors import MemtuiError


def bash(line):
    return tool_call("Bash", {"command": line}, "/build/shop", "/build/shop")


@pytest.mark.parametrize(
    ("trigger", "met", "missed"),
    [
        ("run git push", "git -C api push", "git stash push"),
        ("run git push", "sudo env A=1 git push | tee log", "echo 'git push'"),
        ("run git push", "bash -lc 'git push'", "cat <<E\ngit push\nE"),
        ("run git push", "/usr/bin/git push", "git push --help"),
        ("run psql", "sudo -u postgres psql", "sudo -u psql ls"),
        ("run psql", "uv run --python 3.12 psql", "uv run --with psql ls"),
        ("run psql", "xargs -I {} timeout -k 1 9s psql -f {}", "xargs grep psql"),
        ("run psql", "docker compose exec -u root db psql", "docker compose logs psql"),
        ("run psql", "kubectl exec db -- sh -ec 'cd /; psql'", "kubectl get pod psql"),
        ("run psql", 'rows="$(psql -l)"', "echo '$(psql -l)'"),
        ("run psql", "mise x postgres@16 -- psql", "mise run grep -- psql"),
        ("run psql", "ssh -p 22 db 'psql -l'", "ssh psql"),
        pytest.param("run git push", f"cat <<E\n{'x' * 300_000}\nE\ngit push", "cat <<E\ngit push", id="long heredoc"),
        ("run * *e2e*", "mise run test:e2e", "npx prettier -w e2e/a.ts"),
        ("run git commit unless-ran make lint", "echo make lint; git commit", "make lint && git commit"),
        ("run rm -rf", "rm -f -r x", "rm -r x"),
        ("run pytest", "uv run python3.12 -m pytest", "uv add pytest"),
        ("run npm install NAME", "npm install -D zod", "npm install --silent"),
        ("run * *prod*", "psql --host=db.prod", "grep prod config"),
        ('run psql "*drop table*"', 'psql -c "DROP TABLE x"', 'psql -c "select 1"'),
        ("run alembic unless make snapshot", "alembic up; make snapshot", "make snapshot && alembic up"),
        ("edit build/", "rm web/build/a.js", "rm src/a.js"),
        ("edit /docs/**/*.md", "touch docs/a/b/c.md", "touch web/docs/c.md"),
        ("edit *.ts unless *.test.ts", "cp x a.ts", "cp a.ts a.test.ts"),
        ("read .env", "grep KEY .env", "grep .env README.md"),
    ],
)
def test_a_condition_tells_a_call_from_its_near_miss(trigger, met, missed):
    assert conditions.met(trigger, bash(met))
    assert not conditions.met(trigger, bash(missed))


def test_a_line_that_was_already_there_is_not_being_added():
    edit = {"file_path": "a.py", "old_string": "print(1)\nx = 1", "new_string": "print(1)\nx = 2"}
    assert not conditions.met("edit *.py adding print(", tool_call("Edit", edit, "/shop", "/shop"))


def test_a_file_that_is_written_whole_adds_only_the_lines_that_it_lacked(tmp_path):
    (tmp_path / "a.py").write_bytes(b"print(1)\r\n")

    def adds_print(content):
        call = tool_call("Write", {"file_path": "a.py", "content": content}, str(tmp_path), str(tmp_path))
        return conditions.met("edit *.py adding print(", call)

    assert not adds_print("print(1)\nx = 2\n")
    assert adds_print("print(1)\nprint(2)\n")


def test_a_trigger_is_kept_in_one_form_and_described_in_a_line():
    trigger = triggers.checked(' RUN  npm install|i\nedit gen/ ; edit *.ts adding "a ""b"";"; prompt release;')
    assert trigger == 'run npm install|i; edit gen/; edit *.ts adding "a ""b"";"; prompt release'
    assert triggers.describe(trigger) == 'npm install, editing gen/, adding a "b"; to *.ts, a prompt with “release”'


@pytest.mark.parametrize(
    "trigger",
    ["npm install", "run", "run a unless", 'run "a', "run a adding b", "block", "note hold run a", "run " + "a" * 999],
)
def test_a_wrong_trigger_is_refused_with_a_remedy(trigger):
    with pytest.raises(MemtuiError, match=r"Write `run|Shorten"):
        triggers.checked(trigger)


PIECES = [
    "note",
    "block",
    "error",
    "unless-ran",
    "run",
    "edit",
    "read",
    "prompt",
    "unless",
    "adding",
    "NAME",
    "*",
    "**/",
    "|",
    '"',
    ";",
    "a",
    "-f",
    "~",
    "\0",
]


@given(st.lists(st.sampled_from(PIECES)).map(" ".join), st.text())
def test_no_trigger_and_no_command_makes_matching_fail(rest, line):
    for verb in conditions.VERBS:
        if found := conditions.met(f"{verb} {rest}", bash(f"cat {line} > a")):
            assert str(conditions.parse(str(found))[0]) == str(found)


def test_a_preview_lists_the_past_calls_of_this_project_that_would_have_matched(world, shop):
    world.run("add", "Use pnpm, never npm.", cwd=shop)
    log = world.claude(shop)
    log.user("add zod")
    log.shell("npm install zod")
    log.shell("pnpm add zod")
    log.edit("gen/api.ts")
    world.claude(world.project("blog")).user("set up").shell("npm ci")
    world.run("sync", "--logs-only")
    assert [each["text"] for each in world.json("trigger", 1)["matched"]] == ["npm install zod"]
    assert "It matches 2 of the last 4" in world.run("trigger", 1, "edit /gen/; prompt zod")
    assert world.json("trigger", 1)["trigger"] == "run npm"


@pytest.mark.parametrize(
    ("trigger", "output", "is_met"),
    [
        ('error "index file corrupt"', "fatal: Index file\n  corrupt", True),
        ('error "index file corrupt"', "the index is fine", False),
        ('error "port * is in use|EADDRINUSE"', "Port 8080 is in use", True),
        ('error timeout unless "retrying"', "timeout, retrying", False),
        ('error "a||b"', "none of those", False),
    ],
)
def test_an_error_is_found_in_what_a_command_printed(trigger, output, is_met):
    call = Call("/shop", "/shop")
    call.output = output
    assert (conditions.met(trigger, call) is not None) == is_met
