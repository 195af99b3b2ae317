"""What redaction misses and what it touches: python bench/redaction.py GITLEAKS.toml [FOLDER OF TEXT] [--list]

It needs `pip install rstr`, and `config/gitleaks.toml` from the gitleaks repository. For each of that scanner's rules
it makes random secrets, keeps those that the rule itself finds, and counts the ones that redaction leaves. Then it
redacts the folder, by default Python's own library, where nearly every change is damage.
"""

import ast
import random
import re
import sys
import time
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import re2
from rstr.xeger import Xeger

from memtui.sources.redaction import redact, secrets_in

SECRETS_PER_RULE = 10
FORMS = (
    "{NAME}_API_KEY={secret}",
    '{name}Token = "{secret}"',
    '{{"{name}_secret": "{secret}"}}',
    "{name}_key: {secret}",
)
_GROUP = re.compile(r"(?<!\\)\((?!\?)((?:\\.|\[(?:\\.|[^\]])*\]|\(\?i\)|\([^()]*\)|[^()])*)\)")


def samples(rule: dict[str, Any], chance: random.Random) -> Iterator[tuple[str, str]]:
    """Secrets, each with a line that holds it: the secret alone if the rule finds it so, else given to a name."""
    finder, name = re2.compile(rule["regex"]), rule["id"].partition("-")[0]
    group = _GROUP.search(rule["regex"])
    shape = (group[1] if group else rule["regex"]).replace("(?i)", "").replace("[[:alnum:]]", "[A-Za-z0-9]")
    for _ in range(SECRETS_PER_RULE):
        try:
            secret = Xeger(chance).xeger(shape)
        except (re.error, ValueError):  # syntax that only Go knows
            return
        lines = [form.format(name=name, NAME=name.upper(), secret=secret) for form in FORMS]
        if len(secret) >= 12 and secret.isprintable():
            yield from (
                (secret, line) for line in ([secret] if finder.search(secret) else lines) if finder.search(line)
            )


def count_misses(rules: list[dict[str, Any]]) -> None:
    chance, tried, missed = random.Random(1), Counter[str](), Counter[str]()
    for rule in rules:
        for secret, line in samples(rule, chance):
            tried[rule["id"]] += 1
            left = redact(line)
            if any(secret[start : start + 12] in left for start in range(len(secret) - 11)):
                missed[rule["id"]] += 1
    print(f"{missed.total():,} of {tried.total():,} secrets left, from {len(tried)} of {len(rules)} rules")
    print(", ".join(f"{name} {count}/{tried[name]}" for name, count in missed.most_common()))


def count_changes(folder: Path, *, listing: bool) -> None:
    paths = [path for path in folder.rglob("*.*") if path.suffix in (".py", ".txt", ".md", ".go", ".js", ".ts")]
    paths = [path for path in paths if not {"test", "site-packages"} & set(path.relative_to(folder).parts)]
    texts = [path.read_text(errors="replace") for path in paths if path.is_file()]
    pieces = [text[start : start + 1600] for text in texts for start in range(0, len(text), 1600)]
    started = time.process_time()
    found = [(piece, secret) for piece in pieces for secret in secrets_in(piece)]
    seconds, megabytes = time.process_time() - started, sum(map(len, texts)) / 1e6
    print(f"{len(found):,} changes in {megabytes:.1f} MB, at {megabytes / seconds:.0f} MB a CPU-second")
    for piece, (start, end, _) in found if listing else []:
        print(repr(f"{piece[max(0, start - 40) : start]}«{piece[start:end][:60]}»"))


if __name__ == "__main__":
    rules_file, *folder = (Path(argument) for argument in sys.argv[1:] if argument != "--list")
    count_misses([rule for rule in tomllib.loads(rules_file.read_text())["rules"] if "regex" in rule])
    count_changes(folder[0] if folder else Path(ast.__file__).parent, listing="--list" in sys.argv)
