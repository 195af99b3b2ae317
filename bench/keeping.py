"""What backing up, restoring, forgetting and cooling take: python bench/keeping.py [MEGABYTES OF LOGS]"""

import json
import sys

from scratch import Scratch

if __name__ == "__main__":
    with Scratch(models=False) as scratch:
        project = scratch.write_history(int(sys.argv[1]) if sys.argv[1:] else 1000)[0]
        scratch.env["MEMTUI_PASSPHRASE"] = "only for this benchmark"
        scratch.run("key", "show")
        scratch.run("sync", "--logs-only")
        memory = json.loads(scratch.run("add", "Call the client by its new name.", "--json", cwd=project))["id"]
        plain, sealed, store = scratch.home / "plain", scratch.home / "sealed", scratch.data / "memtui.db"
        print(f"store {store.stat().st_size / 1e6:.0f} MB")
        for command in (
            f"backup {plain}",
            f"backup {sealed} --encrypt",
            "snapshots take",
            f"restore {plain} --yes",
            "storage",
            f"forget {memory} --yes",
            "forget --project 1 --yes",
            "storage cool --older-than 14",
        ):
            cost = scratch.cost(*command.split())
            left = store.stat().st_size / 1e6
            print(f"{command}: {cost.seconds:.1f} s, peak {cost.megabytes:.0f} MB, store {left:.0f} MB")
        print(f"backup {plain.stat().st_size / 1e6:.0f} MB")
