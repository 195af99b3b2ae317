"""Tool calls in one vocabulary, whatever each agent names its tools and their arguments."""

import re
import shlex

from memtui.records import Action, NewTurn, Role
from memtui.sources import fields
from memtui.sources.fields import Record

_ACTIONS = {
    **dict.fromkeys(("bash", "shell", "shell_command", "exec_command", "local_shell"), Action.SHELL),
    **dict.fromkeys(("edit", "multiedit", "write", "notebookedit", "apply_patch"), Action.EDIT),
    **dict.fromkeys(("read", "grep", "glob", "ls", "view_image"), Action.READ),
    **dict.fromkeys(("todowrite", "update_plan", "exitplanmode"), Action.PLAN),
}
_PATH_ARGUMENTS = ("file_path", "notebook_path", "path")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Update|Add|Delete) File|Move to): (.+)$", re.MULTILINE)


def tool_call(key: str, name: str, arguments: Record, at: float) -> NewTurn:
    """The call as one line or command. What an edit wrote is not kept: the repository has it."""
    action = _ACTIONS.get(name.lower(), Action.OTHER)
    files = tuple(path for argument in _PATH_ARGUMENTS if (path := fields.string(arguments.get(argument))))
    text = _command(arguments) if action is Action.SHELL else ""
    if action is Action.EDIT or text.startswith("apply_patch"):
        files += tuple(_PATCHED_FILE.findall(text or fields.string(arguments.get("input"))))
        action, text = Action.EDIT, " ".join(files)
    elif action is Action.PLAN:
        text = _plan(arguments)
    elif action is not Action.SHELL:
        text = " ".join(value for value in arguments.values() if isinstance(value, str))
    return NewTurn(key, Role.TOOL, text, at, tool=name, action=action, files=files)


def question_text(question: Record) -> str:
    options = [
        f"- {fields.string(option.get('label'))}: {' '.join(fields.string(option.get('description')).split())}"
        for option in fields.records(question.get("options"))
    ]
    return "\n".join([" ".join(fields.string(question.get("question")).split()), *options])


def _command(arguments: Record) -> str:
    command = arguments.get("command") or arguments.get("cmd")
    if not isinstance(command, list):
        return fields.string(command)
    words = [fields.string(word) for word in command]
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(words)


def _plan(arguments: Record) -> str:
    steps = fields.records(arguments.get("todos") or arguments.get("plan"))
    return fields.string(arguments.get("plan")) or "\n".join(
        ("[x] " if step.get("status") == "completed" else "[ ] ")
        + fields.string(step.get("content") or step.get("step"))
        for step in steps
    )
