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


class Unreliable(MemoryKeyring):
    """It fails so many times, as when the user dismisses its dialog, and then answers."""

    failures, error = 0, keyring.errors.KeyringLocked

    def get_password(self, service, username):
        if self.failures:
            self.failures -= 1
            raise self.error
        return super().get_password(service, username)


@pytest.mark.parametrize("error", [keyring.errors.KeyringLocked, RuntimeError, OSError])
def test_a_locked_keyring_is_called_locked_and_its_key_survives(world, error):
    keyring.set_keyring(ring := Unreliable())
    own = world.run("key", "show")
    shutil.rmtree(world.data)
    ring.failures, ring.error = 1, error
    assert "keyring is locked" in world.error("key", "show")
    assert world.run("key", "show") == own


@pytest.mark.parametrize("error", [ModuleNotFoundError, RuntimeError])
def test_a_keyring_that_cannot_be_loaded_counts_as_none(world, monkeypatch, error):
    def load():
        raise error

    monkeypatch.setattr(keyring, "get_keyring", load)
    assert "no keyring here" in world.error("key", "show")


def test_replacing_the_key_in_another_data_folder_leaves_this_ones_alone(world, monkeypatch):
    world.run("key", "show")
    own, other = world.run("key", "export"), keys.Identity.generate()
    with monkeypatch.context() as trial:
        trial.setenv("MEMTUI_HOME", str(world.root / "trial"))
        world.run("key", "import", "-", "--replace", stdin=keys.as_text(other))
        shutil.rmtree(world.root / "trial")
        assert str(other) in world.run("key", "export")
    assert world.run("key", "export") == own
    shutil.rmtree(world.data)
    assert world.run("key", "export") == own


def test_a_key_under_the_released_name_is_found(world):
    keyring.set_password("memtui", "key:default", str(key := keys.Identity.generate()))
    assert world.run("key", "show").strip() == str(key.to_public())
    assert str(key) in world.run("key", "export")


@pytest.mark.parametrize("backend", [MemoryKeyring, fail.Keyring])
def test_a_backup_still_opens_after_its_key_was_replaced(world, shop, monkeypatch, backend):
    keyring.set_keyring(backend())
    monkeypatch.setenv("MEMTUI_PASSPHRASE", "correct horse")
    world.run("add", "Use pnpm.", cwd=shop)
    world.run("backup", path := world.root / "backup", "--encrypt")
    world.run("key", "import", "-", "--replace", stdin=keys.as_text(keys.Identity.generate()))
    assert "1 approved memory" in world.attempt("restore", path, "--yes").stderr
