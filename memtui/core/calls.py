"""What a tool call is about to do, whatever its agent names the tool and its arguments."""

import os
import re

from memtui.core import shell, tool_names

_WHOLE_FILE = ("content", "contents", "file_text")
_NEW_TEXT = ("new_string", "newString", "new_str", "new_source")
_OLD_TEXT = ("old_string", "oldString", "old_str")
_PATCHES = ("command", "input", "patch", "patchText")
_LONGEST_FILE = 2**20

_CHANGE_ALL = ("rm", "mv", "tee", "touch", "truncate", "unlink")
_TAKE_A_PATTERN = ("grep", "rg", "sed", "awk", "jq")
_SHOW = ("cat", "less", "more", "head", "tail", "bat", "nl", "source", "strings", *_TAKE_A_PATTERN)


class Call:
    def __init__(self, folder: str, root: str) -> None:
        """`folder` is where relative paths start; paths inside `root`, the project's, are kept relative to it."""
        self._folder, self._root = folder, root
        self.commands: list[shell.Command] = []
        self.edits: dict[str, str] = {}  # by path, the lines that it adds
        self._overwritten: set[str] = set()  # for these, `edits` has the whole new file
        self.reads: list[str] = []
        self.prompt = ""
        self.output = ""  # what a command printed, once it has run

    def run(self, line: str) -> None:
        if line.lstrip().startswith("apply_patch"):
            self.patch(line)
            return
        self.commands = shell.all_commands(line)
        for command in self.commands:
            program, arguments = command.program, command.words[1:]
            named = [word for word in arguments if not word.startswith("-")]
            for path in command.outputs:
                self.edit(path, line if program in ("cat", "echo", "printf") else "")
            if program == "cd" and named:
                self._folder = os.path.join(self._folder, named[0])
            elif program in ("sed", "perl") and any(w.startswith(("-i", "-pi", "--in-place")) for w in arguments):
                for path in filter(None, named[1:]):
                    self.edit(path)
            elif program in _CHANGE_ALL or program == "cp":
                for path in named[-1:] if program == "cp" else named:
                    self.edit(path, line if program == "tee" else "")
            elif program in _SHOW:
                for path in named[1:] if program in _TAKE_A_PATTERN else named:
                    self.read(path)

    def patch(self, text: str) -> None:
        parts = re.split(tool_names.PATCHED_FILE, text)
        for path, hunks in zip(parts[1::2], parts[2::2], strict=True):
            self.edit(path.strip(), "\n".join(line[1:] for line in hunks.split("\n") if line.startswith("+")))

    def edit(self, path: str, new: str = "", old: str = "") -> None:
        path, there = self._placed(path), set(old.split("\n"))
        added = [line for line in new.split("\n") if line not in there]
        self.edits[path] = "\n".join([self.edits.get(path, ""), *added])

    def overwrite(self, path: str, text: str) -> None:
        self.edit(path, text)
        self._overwritten.add(self._placed(path))

    def added_to(self, path: str) -> str:
        """The lines that the call adds. A file that is written whole is compared with the one on disk."""
        on_disk = os.path.join(self._root, path)
        if path not in self._overwritten or not os.path.isfile(on_disk) or not os.access(on_disk, os.R_OK):
            return self.edits[path]
        with open(on_disk, encoding="utf-8-sig", errors="replace") as file:
            there = set(file.read(_LONGEST_FILE).splitlines())
        return "\n".join(line for line in self.edits[path].splitlines() if line not in there)

    def read(self, path: str) -> None:
        self.reads.append(self._placed(path))

    def _placed(self, path: str) -> str:
        path = os.path.join(self._folder, os.path.expanduser(path.replace("\\", "/").replace("\0", "")))
        return os.path.normpath(path).removeprefix(self._root.rstrip("/") + "/")


def tool_call(tool: str, arguments: dict[str, object], folder: str, root: str) -> Call:
    call, kind = Call(folder, root), tool_names.kind_of(tool)
    path = first_text(arguments, *tool_names.PATH_ARGUMENTS)
    if kind == tool_names.SHELL:
        words = arguments.get("command")
        if isinstance(words, list):
            import shlex

            arguments = {"command": shlex.join(map(str, words))}
        call.run(first_text(arguments, "command", "cmd"))
    elif path and (kind == tool_names.READ or arguments.get("command") == "view"):
        call.read(path)
    elif path and kind == tool_names.EDIT and first_text(arguments, *_WHOLE_FILE):
        call.overwrite(path, first_text(arguments, *_WHOLE_FILE))
    elif path and kind == tool_names.EDIT:
        several = arguments.get("edits")
        for edit in several if isinstance(several, list) else [arguments]:
            call.edit(path, first_text(edit, *_NEW_TEXT), first_text(edit, *_OLD_TEXT))
    elif kind == tool_names.EDIT:
        call.patch(first_text(arguments, *_PATCHES))
    return call


def first_text(record: object, *keys: str) -> str:
    values = map(record.get, keys) if isinstance(record, dict) else ()
    return next((value for value in values if value and isinstance(value, str)), "")
