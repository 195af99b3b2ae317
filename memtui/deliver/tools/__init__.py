"""The tools that agents call, alike over MCP and HTTP."""

import inspect
import secrets
import sqlite3
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from memtui.config import load_valid_settings
from memtui.core import marker
from memtui.deliver.tools import code, memory, search, wiki
from memtui.deliver.tools.protocol import Caller, Line, Tool
from memtui.errors import MemtuiError
from memtui.inference.models import Models
from memtui.recall.service import Recall
from memtui.sources.exclusions import Exclusions
from memtui.sources.projects import project_at
from memtui.store import Store, explain
from memtui.text import one_line, printable

LARGEST_ANSWER = 9_000  # bytes: what every agent takes whole

_TABLE: tuple[type[Tool], ...] = (
    search.Search, search.ReadHistory, memory.GetContext, memory.Read, memory.Propose,
    code.Find, code.Definition, code.Neighbours, code.Impact, code.Source,
    wiki.Search, wiki.Read,
)  # fmt: skip
_TOOLS = {tool.called: tool for tool in _TABLE}
_CUT = "\n_The rest did not fit. Ask for less._"


def listing() -> list[dict[str, Any]]:
    """In MCP's form. It opens no store and loads no model, since agents wait only a few seconds for it."""
    return [
        {
            "name": name,
            "description": one_line(inspect.getdoc(tool) or ""),
            "inputSchema": _schema(tool),
            "annotations": {"readOnlyHint": tool.read_only, "destructiveHint": False, "openWorldHint": False},
        }
        for name, tool in _TOOLS.items()
    ]


class Toolbox:
    """The tools for one agent in one folder. Threads may share it, and take turns."""

    def __init__(self, folder: Path, agent: str, channel: str, role: str = "") -> None:
        self._folder, self._agent, self._channel, self._role = folder, agent, channel, role
        self._context = f"{channel}:{secrets.token_hex(4)}"  # no agent tells a server which session it is in
        self._opened: tuple[Store, Models, Recall] | None = None
        self._lock = threading.Lock()

    def call(self, name: str, arguments: object) -> dict[str, Any]:
        """In MCP's form. What went wrong is an answer too, so that the agent can mend its call."""
        try:
            tool = _parse(name, arguments)
            with self._lock:
                return _result(self._answer(tool), failed=False)
        except (MemtuiError, OSError) as error:
            return _result(printable(one_line(str(error), 500)), failed=True)
        except sqlite3.Error as error:
            return _result(explain(error), failed=True)

    def close(self) -> None:
        with self._lock:
            if self._opened:
                self._opened[0].close()
                self._opened = None

    def _answer(self, tool: Tool) -> str:
        caller = self._caller()
        text, items = _bounded(tool.answer(caller))
        if items:
            with caller.store.transaction():
                caller.store.deliveries.record(self._agent, self._context, caller.project.id, self._channel, items)
        return text

    def _caller(self) -> Caller:
        """Anew for each call: a server outlives changes of the settings, and merges of projects."""
        settings, _ = load_valid_settings()
        if Exclusions(settings.watch.exclude_projects).cover(str(self._folder)):
            raise MemtuiError(
                "The user keeps this project out of this store, by `watch.exclude_projects` or a profile. Do without."
            )
        if self._opened is None:
            store, models = Store(), Models(settings.models)
            self._opened = store, models, Recall(store, models)
        store, models, recall = self._opened
        loadout = store.loadouts.bound(self._agent.lower(), self._role)
        return Caller(store, settings, models, recall, project_at(store, self._folder), self._folder, loadout)


def _schema(tool: type[Tool]) -> dict[str, Any]:
    schema: dict[str, Any] = msgspec.json.schema_components([tool])[1][tool.__name__]
    for shape in schema["properties"].values():
        if "enum" in shape:  # Gemini refuses a property without a type
            shape["type"] = "string"
    return {key: value for key, value in schema.items() if key not in ("title", "description")}


def _parse(name: str, arguments: object) -> Tool:
    if name not in _TOOLS:
        raise MemtuiError(f"There is no tool {one_line(name, 50)!r}. The tools are {', '.join(_TOOLS)}.")
    if isinstance(arguments, dict):  # models send null for the options that they do not want
        arguments = {key: value for key, value in arguments.items() if value is not None}
    try:
        # Through JSON, which refuses half a surrogate pair; not strict, since models put numbers in quotes.
        return msgspec.json.decode(msgspec.json.encode(arguments or {}), type=_TOOLS[name], strict=False)
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise MemtuiError(f"{str(error).replace('`$.', '`')}. Correct the arguments of {name}.") from error


def _bounded(lines: Iterable[Line]) -> tuple[str, dict[str, str]]:
    """The marked text of as many whole lines as fit, and the items in them."""
    kept, items = [], {}
    room = LARGEST_ANSWER - len(marker.wrap("") + _CUT) - 1
    for line in lines:
        text = printable(line.text)
        # `wrap` adds a space to each mark that it finds inside.
        if (room := room - len(text.encode()) - text.count("memtui:") - 1) < 0:
            kept.append(_CUT)
            break
        kept.append(text)
        if line.item:
            items[line.item] = line.why
    return marker.wrap("\n".join(kept)), items


def _result(text: str, *, failed: bool) -> dict[str, Any]:
    return {"content": [{"type": "text", "text": text}], "isError": failed}
