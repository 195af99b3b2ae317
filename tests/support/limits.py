"""A bound on work, for inputs that once took quadratic time. It is no measure of speed."""

import random
import subprocess
import sys

CPU_SECONDS = 60


def fragments(pieces, count):
    """The pieces, and `count` seeded joins of two to four of them. Repeating one is how a parser is made slow."""
    chance = random.Random(1)
    return [*pieces, *("".join(chance.choices(pieces, k=chance.randint(2, 4))) for _ in range(count))]


def finishes(script):
    """Whether Python runs `script` to its end in a minute of CPU time."""
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_CPU, ({CPU_SECONDS}, {CPU_SECONDS}))\n"
    return subprocess.run([sys.executable, "-c", limit + script], check=False).returncode == 0
