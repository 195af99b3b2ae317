import os
import shlex
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.config import load_settings
from memtui.home import settings
from tests.support.world import MEMTUI

MINE = "# mine, über alles\n[pack]\nbudget = 900  # small\n\n# later\n[recall]\ntriggers = false\n"


@pytest.fixture
def file(world):
    world.data.mkdir()
    return world.data / "settings.toml"


@pytest.fixture
def editor_saves(world, monkeypatch):
    def saves(text):
        (world.root / "typed").write_text(text)
        monkeypatch.setenv("EDITOR", f"cp {world.root / 'typed'}")

    return saves


def test_every_setting_is_listed_with_its_value_default_and_purpose(world):
    world.settings(MINE)
    listed = {each["key"]: each for each in world.json("config")}
    assert [listed["pack.budget"][field] for field in ("value", "default", "set")] == [900, 2000, True]
    assert listed["ui.theme"]["value"] == "dark"
    assert all(each["description"] for each in listed.values())
    assert "pack.budget = 900  (default: 2000)" in world.run("config")


@pytest.mark.parametrize(
    ("key", "words", "printed"),
    [
        ("pack.budget", ["1200"], "1200\n"),
        ("recall.floor", ["1"], "1.0\n"),
        ("recall.foresight", ["Off"], "false\n"),
        ("ui.theme", ["123"], "123\n"),
        ("watch.folders", ["~/a b", "/журналы"], "~/a b\n/журналы\n"),
        ("watch.folders", [""], ""),
    ],
)
def test_what_is_set_is_got_until_it_is_unset(world, key, words, printed):
    default = world.run("config", "get", key)
    world.run("config", "set", key, *words)
    assert world.run("config", "get", key) == printed
    world.run("config", "unset", key)
    assert world.run("config", "get", key) == default


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["set", "pack.budgte", "900"], "Did you mean pack.budget?"),
        (["get", "theme"], "Did you mean ui.theme?"),
        (["unset", "nothing.here"], "`memtui config` lists them"),
        (["unset", "pack"], "no setting pack"),
        (["set", "pack.budget", "-1"], "a whole number from 50, not -1"),
        (["set", "pack.budget", "1", "2"], "one value"),
        (["set", "recall.floor", "nan"], "a number from 0 up to 1"),
        (["set", "recall.triggers", "maybe"], "true or false"),
        (["set", "watch.folders", "logs"], "not a full path"),
        (["set", "watch.folders", "/\udcff"], "a list of strings"),
        (["set", "watch.exclude_agents", "clod"], "claude-code"),
        (["set", "models.writer", "/no/such.gguf"], "no file"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(world, file, arguments, cause):
    file.write_text(MINE)
    assert cause in world.error("config", *arguments)
    assert file.read_text() == MINE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_change_keeps_comments_byte_order_mark_and_line_ends(world, file, encoding, newline):
    file.write_bytes(MINE.replace("\n", newline).encode(encoding))
    world.run("config", "set", "pack.budget", "700")
    assert file.read_bytes() == MINE.replace("900", "700").replace("\n", newline).encode(encoding)
    world.run("config", "unset", "pack.budget")
    assert "# later" in file.read_text(encoding)


@pytest.mark.parametrize(
    "text",
    [
        "pack.budget = 900",
        "pack = {budget = 900}\n",
        "[pack]\nbudget = 900\n[recall]\nfloor = 0.5",
        "[pack]\nbudget=900",
    ],
)
def test_any_way_of_writing_a_table_can_be_changed(world, text):
    world.settings(text)
    for key, value in (("recall.triggers", False), ("ui.theme", "light"), ("recall.foresight", False)):
        settings.set_setting(key, value)
    now = load_settings()
    assert (now.pack.budget, now.ui.theme, now.recall.triggers, now.recall.foresight) == (900, "light", False, False)
    settings.unset_setting("pack.budget")
    assert load_settings().pack.budget == 2000


@given(st.text(min_size=1))
def test_any_text_is_read_back_as_it_was_set(world, theme):
    settings.set_setting("ui.theme", theme)
    assert load_settings().ui.theme == theme


def test_a_file_with_several_faults_is_mended_one_at_a_time(world):
    world.settings("stray = 1\nui = 3\n[pack]\nbudgte = 900\nbudget = 1979-05-27\n[typo]\nx = 1\n")
    assert world.attempt("config", "--json").stderr.count("Problem in") == 5
    for arguments in (["unset", "pack.budgte"], ["unset", "stray"], ["unset", "typo.x"], ["set", "ui.theme", "light"]):
        assert "Problem in" in world.attempt("config", *arguments).stderr
    assert "Problem in" not in world.attempt("config", "set", "pack.budget", "900").stderr
    assert (load_settings().pack.budget, load_settings().ui.theme) == (900, "light")


def test_a_file_that_is_not_toml_is_mended_in_the_editor(world, editor_saves):
    world.settings("[pack\n")
    assert "memtui config edit" in world.error("config", "set", "pack.budget", "900")
    editor_saves(MINE)
    assert "pack.budget is now 900" in world.attempt("config", "edit").stderr
    assert load_settings().pack.budget == 900


def test_an_edit_that_is_not_valid_is_kept_aside(world, file, editor_saves):
    file.write_text(MINE)
    editor_saves("[pack]\nbudgte = 5\n")
    assert "Did you mean pack.budget?" in world.error("config", "edit")
    assert file.read_text() == MINE
    assert "budgte" in file.with_suffix(".toml.refused").read_text()


def test_the_first_edit_shows_every_default_and_writes_nothing_unasked(world, file, monkeypatch):
    monkeypatch.setenv("EDITOR", "true")
    world.run("config", "edit")
    assert not file.exists()
    uncommented = settings.template().replace("\n# ", "\n")
    assert (settings.given(uncommented).keys(), settings.faults(uncommented)) == (settings.declared().keys(), [])


def test_a_restart_is_asked_for_only_when_a_running_sidecar_needs_it(world):
    assert "Restart" not in world.attempt("config", "set", "recall.floor", "0.5").stderr
    with world.sidecar():
        assert "Restart" in world.attempt("config", "set", "recall.floor", "0.6").stderr
        assert "Restart" not in world.attempt("config", "set", "ui.theme", "light").stderr


@pytest.mark.parametrize(
    ("line", "offered"),
    [("comp", "completion"), ("config get pack.", "pack.budget"), ("config set watch.exclude_agents herm", "hermes")],
)
def test_bash_completes_commands_keys_and_values(world, line, offered):
    command = world.root / "memtui"
    command.write_text(f'#!/bin/sh\nexec {shlex.join(MEMTUI)} "$@"\n')
    command.chmod(0o755)
    script = f"""eval "$(memtui completion bash)"; COMP_WORDS=(memtui {line}); COMP_CWORD={len(line.split())}
        _memtui_completion memtui; echo "${{COMPREPLY[@]}}" """
    environment = os.environ | {"PATH": f"{world.root}:{os.environ['PATH']}"}
    assert subprocess.check_output(["bash", "-c", script], env=environment, text=True).split() == [offered]
