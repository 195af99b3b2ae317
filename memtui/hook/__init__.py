"""What an agent's hook runs, and so what must import fast: the standard library's light modules only.

`pathlib`, `typing` and `dataclasses` together nearly double a bare start, so paths here are plain strings.
"""
