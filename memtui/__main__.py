"""The `memtui` command."""


def main() -> None:
    from memtui.cli import memtui

    memtui(prog_name="memtui")


if __name__ == "__main__":
    main()
