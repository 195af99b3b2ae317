"""The system keyring, where there is one that really guards what it is given."""

import keyring
import keyring.errors

_SERVICE = "memtui"


def get(name: str) -> str | None:
    try:
        return keyring.get_password(_SERVICE, name) if _is_guarded() else None
    except keyring.errors.KeyringError:
        return None


def put(name: str, secret: str) -> bool:
    """Whether it is now kept. The null backend takes anything and keeps nothing."""
    try:
        if _is_guarded():
            keyring.set_password(_SERVICE, name, secret)
    except keyring.errors.KeyringError:
        return False
    return get(name) == secret


def _is_guarded() -> bool:
    """Below priority 1, `keyring` itself does not recommend a backend: the plain-text file is one."""
    backend = keyring.get_keyring()
    first = next(iter(getattr(backend, "backends", ())), backend)  # of a chain, which writes to its first
    return bool(first.priority >= 1)
