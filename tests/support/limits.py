"""A bound on work, for inputs that once took quadratic time. It is no measure of speed."""

import subprocess
import sys

CPU_SECONDS = 60


def finishes(script):
    """Whether Python runs `script` to its end in a minute of CPU time."""
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_CPU, ({CPU_SECONDS}, {CPU_SECONDS}))\n"
    return subprocess.run([sys.executable, "-c", limit + script], check=False).returncode == 0
