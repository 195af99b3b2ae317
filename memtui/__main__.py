"""The `memtui` command."""

import os
import sys


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on a busy machine its threads double the time of a search
    if sys.argv[1:2] == ["hook"]:  # before click, which is slow to import and exits 2 ("block") on a usage error
        from memtui.hook.entry import run

        run(sys.argv[2:])
        return
    try:
        from memtui.cli import memtui

        memtui(prog_name="memtui")
    except KeyboardInterrupt:  # during the imports
        sys.exit(130)


if __name__ == "__main__":
    main()
