import shutil
import stat

import keyring
import pytest
from hypothesis import given
from hypothesis import strategies as st
from keyring.backends import fail, null

from memtui.errors import MemtuiError
from memtui.home import keys
from tests.support.keyring import MemoryKeyring
from tests.support.traces import traces_of


class PlainTextKeyring(MemoryKeyring):
    priority = 0.5


def test_the_key_lives_in_the_keyring_and_in_no_file(world, store):
    shown = world.json("key", "show")
    assert shown == world.json("key", "show")
    assert shown["place"] == "in the system keyring"
    assert shown["public_key"] in world.run("key", "export")
    assert not world.stored("AGE-SECRET-KEY")


@pytest.mark.parametrize("backend", [fail.Keyring, null.Keyring, PlainTextKeyring])
def test_without_a_safe_keyring_it_says_so_and_writes_nothing(world, backend):
    keyring.set_keyring(used := backend())
    assert "no keyring here" in world.error("backup", world.root / "backup", "--encrypt")
    assert not getattr(used, "passwords", None)
    assert not (world.root / "backup").exists()
    assert not list(world.data.glob("key.*"))


def test_a_passphrase_guards_the_key_and_is_needed_only_to_restore(world, shop, monkeypatch):
    keyring.set_keyring(fail.Keyring())
    world.run("add", "Use pnpm.", cwd=shop)
    monkeypatch.setenv("MEMTUI_PASSPHRASE", "short")
    assert "8 characters" in world.error("key", "show")
    monkeypatch.setenv("MEMTUI_PASSPHRASE", "correct horse")
    world.run("key", "show")
    assert not traces_of(world, "horse")
    assert not world.stored("AGE-SECRET-KEY")
    assert stat.S_IMODE((world.data / "key.age").stat().st_mode) == 0o600

    monkeypatch.delenv("MEMTUI_PASSPHRASE")
    world.run("backup", path := world.root / "backup", "--encrypt")
    assert "MEMTUI_PASSPHRASE" in world.error("restore", path, "--yes")
    monkeypatch.setenv("MEMTUI_PASSPHRASE", "wrong horse")
    assert "does not open" in world.error("restore", path, "--yes")
    monkeypatch.setenv("MEMTUI_PASSPHRASE", "correct horse")
    world.run("restore", path, "--yes")


def test_an_exported_key_opens_a_backup_on_another_machine(world, shop):
    world.run("add", "Use pnpm.", cwd=shop)
    world.run("backup", path := world.root / "backup", "--encrypt")
    (saved := world.root / "key.txt").write_text(world.run("key", "export").replace("\n", "\r\n"), "utf-16")
    shutil.rmtree(world.data)
    keyring.set_keyring(MemoryKeyring())
    assert "memtui key import" in world.error("restore", path, "--yes")
    world.run("key", "show")
    assert "another key" in world.error("restore", path, "--yes")
    assert "--replace" in world.error("key", "import", saved)
    world.run("key", "import", saved, "--replace")
    world.run("restore", path, "--yes")
    assert len(world.memories("approved")) == 1


@given(st.text())
def test_a_key_is_found_among_any_text_and_never_made_up(noise):
    key = keys.secret_key(create=True)
    assert str(keys.parse(f"{noise}\n{keys.as_text(key)}{noise}")) == str(key)
    with pytest.raises(MemtuiError, match="no age key"):
        keys.parse(noise)


def test_a_keyring_that_is_out_of_reach_never_leads_to_a_second_key(world, monkeypatch):
    world.run("key", "show")
    own, desktop = world.run("key", "export"), keyring.get_keyring()
    keyring.set_keyring(fail.Keyring())
    monkeypatch.setenv("MEMTUI_PASSPHRASE", "correct horse")
    assert "out of reach" in world.error("backup", world.root / "backup", "--encrypt")
    assert "--replace" in world.error("key", "import", "-", stdin=keys.as_text(keys.Identity.generate()))
    keyring.set_keyring(desktop)
    assert world.run("key", "export") == own
    keyring.set_keyring(fail.Keyring())
    world.run("key", "import", "-", stdin=own)
    assert world.run("key", "export") == own
