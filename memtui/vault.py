"""The system keyring, where there is one that encrypts what it is given."""

import keyring
import keyring.errors

from memtui.errors import MemtuiError

_SERVICE = "memtui"
_NO_KEYRING = (keyring.errors.NoKeyringError, keyring.errors.InitError, ImportError)


class LockedError(MemtuiError):
    """There is a keyring, but it gave no answer. So it may well hold the secret that was asked for."""

    def __init__(self) -> None:
        super().__init__("The system keyring is locked or does not answer. Unlock it and try again.")


def get(name: str) -> str | None:
    """None if the keyring has no such secret, or if there is no keyring."""
    try:
        return keyring.get_password(_SERVICE, name) if _is_safe() else None
    except _NO_KEYRING:
        return None
    except Exception as error:  # back ends also let their D-Bus and system errors through
        raise LockedError from error


def put(name: str, secret: str) -> bool:
    """Whether the secret is now stored. The null back end accepts anything and stores nothing."""
    try:
        if _is_safe():
            keyring.set_password(_SERVICE, name, secret)
    except (*_NO_KEYRING, keyring.errors.PasswordSetError):
        return False
    except Exception as error:
        raise LockedError from error
    return get(name) == secret


def _is_safe() -> bool:
    """Below priority 1, `keyring` itself does not recommend a back end: the plain-text file is one."""
    try:
        backend = keyring.get_keyring()
        first = next(iter(getattr(backend, "backends", ())), backend)  # of a chain, which writes to its first
        return bool(first.priority >= 1)
    except (ImportError, RuntimeError, AttributeError, ValueError):  # the configured back end cannot run here
        return False
