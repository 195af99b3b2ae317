"""The user's age key. It lives in the system keyring or, where there is none, in a file under a passphrase."""

import os
from contextlib import suppress
from pathlib import Path

import pyrage
from filelock import FileLock
from pyrage.x25519 import Identity

from memtui import files, vault
from memtui.core import locations
from memtui.errors import MemtuiError

SHORTEST_PASSPHRASE = 8


class PassphraseNeededError(MemtuiError):
    """The key is locked. The caller asks the user for the passphrase and tries again."""

    def __init__(self, *, is_new: bool) -> None:
        self.is_new = is_new
        self.reason = "There is no keyring here, so a passphrase guards your key" if is_new else "Your key is locked"
        super().__init__(f"{self.reason}. Run this in a terminal, or set MEMTUI_PASSPHRASE.")


class WrongPassphraseError(MemtuiError):
    pass


def public_key(passphrase: str = "") -> str:
    """Makes the key if there is none. Once it exists, this needs no passphrase."""
    with _one_at_a_time():
        return (_locked().exists() and _noted_public()) or str(secret_key(passphrase, create=True).to_public())


def secret_key(passphrase: str = "", *, create: bool = False) -> Identity:
    if _locked().exists():
        try:
            return parse(pyrage.passphrase.decrypt(_locked().read_bytes(), _given(passphrase, is_new=False)).decode())
        except pyrage.DecryptError:
            raise WrongPassphraseError(f"That passphrase does not open {_locked()}. Try again.") from None
    if kept := vault.get(_name()):
        _note_public(key := parse(kept))
        return key
    if _public().exists():  # a second key would shut the user out of their backups and teams
        raise MemtuiError(
            "Your key is in a keyring that is locked or out of reach here. Unlock it or run `memtui key import`;"
            f" if the key is lost, delete {_public()} to get a new one."
        )
    if not create:
        raise MemtuiError("You have no key here, or its keyring is locked. Unlock it, or run `memtui key import`.")
    _keep(key := Identity.generate(), passphrase)
    return key


def import_key(text: str, passphrase: str = "", *, replace: bool = False) -> str:
    """Take in a key that `memtui key export` or `age-keygen` wrote. Returns its public half."""
    key = parse(text)
    if not replace and (public_key(passphrase) if place() else _noted_public()) not in ("", str(key.to_public())):
        raise MemtuiError("You have another key, which your backups may need. Export it, then add --replace.")
    with _one_at_a_time():
        _keep(key, passphrase)
    return str(key.to_public())


def as_text(key: Identity) -> str:
    """In `age-keygen`'s form, so that `age` itself can open what memtui encrypted."""
    return f"# public key: {key.to_public()}\n{key}\n"


def parse(text: str) -> Identity:
    for line in text.lstrip("\ufeff").split():
        with suppress(pyrage.IdentityError):
            return Identity.from_str(line)
    raise MemtuiError("That holds no age key. Give what `memtui key export` printed, with its AGE-SECRET-KEY line.")


def place() -> str:
    """Where the key is, in words; "" if there is none."""
    if _locked().exists():
        return f"in {_locked()}, under a passphrase"
    return "in the system keyring" if vault.get(_name()) else ""


def _keep(key: Identity, passphrase: str) -> None:
    if vault.put(_name(), str(key)):
        _locked().unlink(missing_ok=True)
        _note_public(key)
        return
    if len(passphrase := _given(passphrase, is_new=True)) < SHORTEST_PASSPHRASE:
        raise MemtuiError(f"A passphrase needs {SHORTEST_PASSPHRASE} characters at least. Choose a longer one.")
    _public().unlink(missing_ok=True)  # a crash must not leave the old key's half beside the new key
    files.write_atomically(_locked(), pyrage.passphrase.encrypt(as_text(key).encode(), passphrase))
    _note_public(key)


def _note_public(key: Identity) -> None:
    if _noted_public() != str(key.to_public()):
        files.write_atomically(_public(), f"{key.to_public()}\n".encode())


def _noted_public() -> str:
    return files.decode(_public().read_bytes()).strip() if _public().exists() else ""


def _one_at_a_time() -> FileLock:
    """A lock around making the key. Without it, one command could encrypt to a key that another overwrites."""
    Path(locations.home()).mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(Path(locations.home(), "making-key.lock"))


def _given(passphrase: str, *, is_new: bool) -> str:
    if given := passphrase or os.environ.get("MEMTUI_PASSPHRASE"):
        return given
    raise PassphraseNeededError(is_new=is_new)


def _name() -> str:
    return f"key:{locations.profile()}"


def _locked() -> Path:
    return Path(locations.home(), "key.age")


def _public() -> Path:
    return Path(locations.home(), "key.pub")
