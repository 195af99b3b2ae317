"""A rule's commands, paths and jargon in the words of a trigger."""

import re
from collections.abc import Mapping, Sequence

from memtui.core.conditions import NAME, quoted
from memtui.distill.triggers import jargon
from memtui.distill.triggers.rule_clauses import Clause


def as_run(command: Sequence[str]) -> str:
    """A command as a condition: without its variables and placeholders, and with its other spellings."""
    words = [word.strip("'\"") for word in command if not re.match(r"[A-Z_]+=|<.*>$|\.\.\.|…|\$|\./\.\.\.", word)]
    if words[1:] and words[0] in ("sudo", "python", "python3", "npx"):
        words = words[2:] if words[1] == "-m" else words[1:]
    if words[1:2] == ["run"] and words[2:] and words[0] in jargon.RIVALS[0]:
        del words[1]
    words = jargon.WHOLE_SPELLINGS.get(" ".join(words), "").split() or words
    spelled = [word for word in (*words[:1], *(jargon.SPELLINGS.get(word, word) for word in words[1:])) if word]
    return " ".join(["run", *map(quoted, spelled)]) if spelled else ""


def narrowed(condition: str, prose: str) -> str:
    """Words such as "to main" and "against production" say which of the calls are meant."""
    if not condition.startswith("run"):
        return condition if condition.startswith("edit") else ""
    head, unless, tail = condition.partition(" unless ")
    branches = re.findall(r"\b(?:main|master|develop|trunk)\b", prose)
    if branches and "git push" in head:
        head += " " + "|".join(f"{branch}|*:{branch}|+{branch}" for branch in branches)
    elif has(r"prod(?:uction)?", prose) and "prod" not in head and " git " not in head:
        head += " *prod*"
    elif has("globally", prose) and re.search("npm|yarn", head):
        head = f"{head.replace(f' {NAME}', '')} -g|--global"
    return head + unless + tail


def activities(prose: str, *, topics: bool = False) -> list[str]:
    meant = meanings(jargon.ACTIVITIES, prose) or (meanings(jargon.TOPICS, prose) if topics else [])
    return [text.strip() for meaning in meant for text in meaning.split(";")]


def file_kinds(clause: Clause) -> list[str]:
    """The files that a clause names in words."""
    languages = meanings(jargon.LANGUAGES, clause.prose) if has("code|files?|scripts?", clause.prose) else []
    return meanings(jargon.FILES, clause.prose) or languages


def meanings(table: Mapping[str, str], prose: str) -> list[str]:
    found = []
    for words, meaning in table.items():
        prose, count = re.subn(rf"(?<!\w)(?:{words})(?!\w)", "…", prose)
        if count:
            found.append(meaning)
    return found


def has(words: str, prose: str) -> bool:
    return bool(re.search(rf"(?<!\w)(?:{words})(?!\w)", prose))


def within_folders(patterns: list[str]) -> list[str]:
    """In "no .js files in src/" the folder only says where."""
    endings, folders = [p for p in patterns if p.startswith("*.")], [p for p in patterns if p.endswith("/")]
    return [f"{folder}**/{ending}" for folder in folders for ending in endings] or patterns


def anywhere(names: Sequence[str]) -> str:
    return "|".join(f"*{choice.strip('/*')}*" for name in names for choice in as_pattern(name).split("|")[:1])


def as_pattern(path: str) -> str:
    if braces := re.fullmatch(r"([^{]*)\{([^}]*)\}(.*)", path):
        return "|".join(braces[1] + choice + braces[3] for choice in braces[2].split(","))
    if path == ".env":
        return ".env|.env.*"
    is_extension = re.fullmatch(r"\.(?:\w{1,3}|proto|json|yaml|ipynb|snap|lock|tfstate|\w+\.\w{2})", path)
    return f"*{path}" if is_extension and path not in (".git", ".ssh", ".aws", ".ci") else path
