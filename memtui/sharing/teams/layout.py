"""The files of a team's repository. A member writes packs only in their own folder, one file for each item."""

import re
import tomllib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Annotated

import msgspec
import pyrage
from pyrage.x25519 import Identity, Recipient

from memtui import files
from memtui.errors import MemtuiError
from memtui.sharing.entries import Entry, fingerprint
from memtui.sharing.packs import packfile
from memtui.sharing.teams.names import NAME
from memtui.sharing.teams.repository import Clone
from memtui.store.sharing.records import Edits, Visibility
from memtui.text import one_line

FORMAT = 1
TEAM_FILE = "memtui-team.toml"
PLAIN, SEALED, WITHDRAWN = "mempack", "age", "withdrawn"

_LARGEST_SETTINGS = 10_000
_MOST_BYTES = 50_000_000  # of one member's packs
_MEMBER = re.compile(rf"members/({NAME})\.toml")
_PACK = re.compile(rf"packs/({NAME})/([0-9a-f]{{16}})\.({PLAIN}|{SEALED}|{WITHDRAWN})")
_Name = Annotated[str, msgspec.Meta(pattern=rf"\A{NAME}\Z")]


class _Terms(msgspec.Struct, forbid_unknown_fields=True):
    """A pack's [team] table."""

    owner: _Name
    edits: dict[_Name, Annotated[int, msgspec.Meta(ge=1, le=10**9)]]
    readers: tuple[_Name, ...] = ()


@dataclass(frozen=True)
class Offer:
    """One member's text of one item."""

    author: str
    owner: str
    entry: Entry
    edits: Edits
    visibility: Visibility
    readers: tuple[str, ...]
    written: str  # stands for the file's bytes


@dataclass
class Contents:
    offers: dict[str, dict[str, Offer]] = field(default_factory=dict)  # by item, then by author
    paths: dict[str, set[str]] = field(default_factory=dict)  # by item, whether they could be read or not
    unreadable: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)

    def is_damaged(self, author: str, uid: str) -> bool:
        places = {"packs", f"packs/{author}", pack_path(author, uid, PLAIN), pack_path(author, uid, SEALED)}
        return not places.isdisjoint(self.unreadable)

    def set_aside(self, path: str, reason: str) -> None:
        self.unreadable.add(path)
        self.problems.append(f"Skipped {one_line(path, 100)}. {reason}")


def member_path(name: str) -> str:
    return f"members/{name}.toml"


def pack_path(author: str, uid: str, suffix: str) -> str:
    return f"packs/{author}/{uid}.{suffix}"


def paths_of(clone: Clone, uids: Collection[str]) -> list[str]:
    """Every member's files of these items."""
    return [path for path in clone.files if (named := _PACK.fullmatch(path)) and named[2] in uids]


def team_file(name: str) -> bytes:
    return f'# Join with `memtui team join ADDRESS --as NAME`.\nmemtui-team = {FORMAT}\nname = "{name}"\n'.encode()


def member_file(key: str) -> bytes:
    return f'key = "{key}"\n'.encode()


def pack_text(entry: Entry, owner: str, edits: Edits, readers: tuple[str, ...]) -> bytes:
    return packfile.dumps(
        [entry], {"owner": owner, "edits": edits} | ({"readers": readers} if readers else {})
    ).encode()


def sealed(text: bytes, keys: Sequence[str]) -> bytes:
    return bytes(pyrage.encrypt(text, [Recipient.from_str(key) for key in keys]))


def checked_key(key: object) -> str:
    try:
        return str(Recipient.from_str(str(key).strip()))
    except (pyrage.RecipientError, UnicodeError):
        raise MemtuiError("That is not a public age key. Give what `memtui key show` prints: age1…") from None


def team_name(clone: Clone) -> str:
    """ "" if the file that names the team is damaged."""
    if TEAM_FILE not in clone.files and not any(map(_MEMBER.fullmatch, clone.files)):
        raise MemtuiError("That repository holds no memtui team. Check the address, or use `memtui team create`.")
    settings = _settings(clone, [TEAM_FILE]).get(TEAM_FILE, {})
    if isinstance(version := settings.get("memtui-team"), int) and version > FORMAT:
        raise MemtuiError(f"That team is of format {version}, from a newer memtui. Upgrade memtui to use it.")
    return name if re.fullmatch(NAME, name := str(settings.get("name", ""))) else ""


def listed_keys(clone: Clone) -> dict[str, str | None]:
    """By member; None for one whose file is damaged."""
    paths = {path: found[1] for path in clone.files if (found := _MEMBER.fullmatch(path))}
    settings, listed = _settings(clone, list(paths)), dict[str, str | None]()
    for path, name in paths.items():
        try:
            listed[name] = checked_key(settings.get(path, {}).get("key"))
        except MemtuiError:
            listed[name] = None
    return listed


def contents(clone: Clone, members: Collection[str], secret_key: Callable[[], Identity]) -> Contents:
    """What the members offer to this user. A file that cannot be used spoils only itself."""
    found, wanted, sizes = Contents(), {}, dict.fromkeys(members, 0)
    for path, blob in clone.files.items():
        if named := _PACK.fullmatch(path):
            found.paths.setdefault(named[2], set()).add(path)
        if not blob.is_file and path.partition("/")[0] == "packs":
            found.set_aside(path, "It is a link, which is never followed. Have it removed.")
        elif named and named[1] in members and named[3] != WITHDRAWN:
            if blob.size > packfile.LARGEST or sizes[named[1]] + blob.size > _MOST_BYTES:
                found.set_aside(path, "It is past the limits of 8 MB for a file and 50 MB for a member.")
            else:
                sizes[named[1]] += blob.size
                wanted[path] = named.groups()
    key = secret_key() if any(suffix == SEALED for *_, suffix in wanted.values()) else None
    for path, data in clone.read(list(wanted)).items():
        author, uid, suffix = wanted[path]
        try:
            if offer := _offer(author, uid, data, key if suffix == SEALED else None):
                found.offers.setdefault(uid, {}).setdefault(author, offer)  # ".age" is listed first, and so prevails
        except MemtuiError as error:
            found.set_aside(path, f"{str(error).partition('. ')[0].rstrip('.')}. The next sync by {author} mends it.")
    return found


def _offer(author: str, uid: str, data: bytes, key: Identity | None) -> Offer | None:
    """None if it is sealed for others."""
    try:
        pack = packfile.loads(pyrage.decrypt(data, [key]) if key else data)
        terms = msgspec.convert(pack.team, _Terms)
    except pyrage.DecryptError as error:
        if "No matching keys" in str(error):
            return None
        raise MemtuiError("It is damaged, and cannot be decrypted.") from None
    except msgspec.ValidationError:
        raise MemtuiError("Its [team] table is missing or damaged.") from None
    if [entry.id for entry in pack.entries] != [uid]:
        raise MemtuiError("It does not hold the one item that it is named after.")
    visibility = Visibility.RESTRICTED if key else Visibility.TEAM
    return Offer(author, terms.owner, pack.entries[0], terms.edits, visibility, terms.readers, fingerprint(data))


def _settings(clone: Clone, paths: Sequence[str]) -> dict[str, dict[str, object]]:
    """Of those that are there and whole."""
    blobs = {path: clone.files[path] for path in paths if path in clone.files}
    found = {}
    for path, data in clone.read([p for p, b in blobs.items() if b.is_file and b.size <= _LARGEST_SETTINGS]).items():
        try:
            found[path] = tomllib.loads(files.decode(data))
        except (ValueError, RecursionError):
            continue
    return found
