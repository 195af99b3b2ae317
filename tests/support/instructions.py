"""Agents' own files in a scratch home."""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def stated(world, folder):
    """Every statement that `memtui instructions` lists, by its text."""
    files = world.json("instructions", cwd=folder)
    return {each["text"]: each | {"scope": file["scope"]} for file in files for each in file["statements"]}
