"""The user's age key. It lives in the system keyring or, where there is none, in a file under a passphrase.

No key is ever overwritten. In the keyring each is also stored under its own public half, and a key file that is
replaced is renamed. `former_keys` finds them again, so that old backups still open.
"""

import os
from contextlib import suppress
from pathlib import Path

import pyrage
from filelock import FileLock
from pyrage.x25519 import Identity

from memtui import files, vault
from memtui.core import locations
from memtui.errors import MemtuiError
from memtui.text import printable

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
            return _unlock(_locked(), passphrase)
        except pyrage.DecryptError:
            raise WrongPassphraseError(f"That passphrase does not open {_locked()}. Try again.") from None
    if key := _in_keyring():
        _note_public(key)
        return key
    if _public().exists():  # a second key would shut the user out of their backups and teams
        raise MemtuiError(
            "Your key is in a keyring that is out of reach here. Log in to your desktop or run `memtui key import`;"
            f" if the key is lost, delete {_public()} to get a new one."
        )
    if not create:
        raise MemtuiError("You have no key here. Bring yours in with `memtui key import`.")
    _keep(key := Identity.generate(), passphrase)
    return key


def import_key(text: str, passphrase: str = "", *, replace: bool = False) -> str:
    """Take in a key that `memtui key export` or `age-keygen` wrote. Returns its public half."""
    key = parse(text)
    present = _noted_public() or (public_key(passphrase) if place() else "")
    is_another = present not in ("", str(key.to_public()))
    if is_another and not replace:
        raise MemtuiError("You have another key, which your backups may need. Export it, then add --replace.")
    with _one_at_a_time():
        if is_another:
            _retire(present)
        _keep(key, passphrase)
    return str(key.to_public())


def former_keys(passphrase: str = "") -> list[Identity]:
    """The keys that `import_key` replaced, as far as the keyring or this passphrase still gives them."""
    found = []
    for path in sorted(_former().glob("age1*")):
        with suppress(MemtuiError, pyrage.DecryptError):
            found.append(
                _unlock(path, passphrase) if path.suffix == ".age" else parse(vault.get(f"key:{path.stem}") or "")
            )
    return found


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
    return "in the system keyring" if _in_keyring() else ""


def _unlock(path: Path, passphrase: str) -> Identity:
    return parse(pyrage.passphrase.decrypt(path.read_bytes(), _given(passphrase, is_new=False)).decode())


def _in_keyring() -> Identity | None:
    """The key whose public half is noted here. With none noted, this folder's last key, or else the profile's first."""
    public = _noted_public()
    for name in [f"key:{public}", _profile_name()] if public else [_folder_name(), _profile_name()]:
        kept = vault.get(name)
        if kept and public in ("", str(parse(kept).to_public())):
            return parse(kept)
    return None


def _retire(public: str) -> None:
    """Keep the present key within reach of `former_keys`."""
    if _locked().exists():
        files.write_atomically(_former() / f"{public}.age", _locked().read_bytes())
        return
    if key := _in_keyring():
        vault.put(f"key:{public}", str(key))
    files.write_atomically(_former() / f"{public}.keyring", b"")


def _keep(key: Identity, passphrase: str) -> None:
    if vault.put(f"key:{key.to_public()}", str(key)):
        vault.put(_folder_name(), str(key))
        if not vault.get(_profile_name()):  # every MEMTUI_HOME shares this name
            vault.put(_profile_name(), str(key))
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


def _profile_name() -> str:
    return f"key:{locations.profile()}"


def _folder_name() -> str:
    return f"key:{printable(locations.home())}"


def _former() -> Path:
    return Path(locations.home(), "former-keys")


def _locked() -> Path:
    return Path(locations.home(), "key.age")


def _public() -> Path:
    return Path(locations.home(), "key.pub")
