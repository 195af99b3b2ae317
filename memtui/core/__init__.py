"""What every package shares, and all that a hook may import: only the standard library's light modules.

`pathlib`, `typing` and `dataclasses` together nearly double a bare start, so paths here are plain strings.
"""
