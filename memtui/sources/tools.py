"""Tool calls in one vocabulary, whatever each agent names its tools and their arguments."""

import re
import shlex
from functools import lru_cache

from memtui.core import tool_names
from memtui.core.tool_names import PATH_ARGUMENTS
from memtui.log_records import NewTurn
from memtui.records import Action, Role
from memtui.sources import fields
from memtui.sources.fields import Record
from memtui.sources.redaction import argument_values

_ACTIONS = {
    tool_names.SHELL: Action.SHELL,
    tool_names.EDIT: Action.EDIT,
    tool_names.READ: Action.READ,
    tool_names.SEARCH: Action.READ,
    tool_names.PLAN: Action.PLAN,
}
_MOST_FILES = 200


@lru_cache(maxsize=1024)
def action_of(name: str) -> Action:
    return _ACTIONS.get(tool_names.kind_of(name), Action.OTHER)


def tool_call(key: str, name: str, arguments: Record, at: float) -> NewTurn:
    """The call as one line or command. What an edit wrote is not kept: the repository has it."""
    action = action_of(name)
    if action is Action.EDIT and arguments.get("command") == "view":
        action = Action.READ
    files = [path for argument, value in arguments.items() if argument in PATH_ARGUMENTS for path in _paths(value)]
    text = _command(arguments) if action is Action.SHELL else ""
    if action is Action.SHELL and not text and arguments.get("input"):  # a script for the agent's own runtime
        action = Action.OTHER
    if action is Action.EDIT or text.startswith("apply_patch"):
        patch = text or fields.string(arguments.get("input") or arguments.get("patchText") or arguments.get("patch"))
        files += re.findall(tool_names.PATCHED_FILE, patch)
        action, text = Action.EDIT, " ".join(files)
    elif action is Action.PLAN:
        text = _plan(arguments)
    elif action is not Action.SHELL:
        text = " ".join(argument_values(arguments) or files)
    return NewTurn(key, Role.TOOL, text, at, tool=name, action=action, files=tuple(files[:_MOST_FILES]))


def arguments_of(value: object) -> Record:
    """Arguments as an object, also if they were JSON in a string, or free text such as a patch."""
    return fields.record(value) or ({"input": value} if isinstance(value, str) and value != "{}" else {})


def question_text(question: Record) -> str:
    """The question, then a line for each option. An option is an object with a label, or only the label."""
    given = question.get("options")
    options = [{"label": each} if isinstance(each, str) else each for each in given] if isinstance(given, list) else []
    lines = [
        f"- {fields.string(option.get('label'))}: {' '.join(fields.string(option.get('description')).split())}"
        for option in fields.records(options)
    ]
    return "\n".join([" ".join(fields.string(question.get("question")).split()), *lines])


def answer_text(picks: object) -> str:
    return "\n".join(map(fields.string, picks)) if isinstance(picks, list) else fields.string(picks)


def _paths(value: object) -> list[str]:
    named = value if isinstance(value, list) else [value]
    return [path for each in named if (path := fields.string(each.get("path") if isinstance(each, dict) else each))]


def _command(arguments: Record) -> str:
    if isinstance(commands := arguments.get("commands"), list):
        return "\n".join(fields.string(each) or fields.string(fields.at(each, "command")) for each in commands)
    command = arguments.get("command") or arguments.get("cmd") or commands
    if not isinstance(command, list):
        return fields.string(command)
    words = [fields.string(word) for word in command]
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(words)


def _plan(arguments: Record) -> str:
    plan = arguments.get("plan") or arguments.get("todos") or arguments.get("todoList")
    return fields.string(plan) or "\n".join(map(_plan_step, fields.records(plan)))


def _plan_step(step: Record) -> str:
    text = fields.string(step.get("content") or step.get("step") or step.get("title") or step.get("description"))
    return f"[x] {text}" if step.get("status") == "completed" else f"[ ] {text}"
