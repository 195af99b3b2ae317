"""The languages that are indexed, known by their files' names."""

from enum import StrEnum, auto


class Language(StrEnum):
    PYTHON = auto()
    JAVASCRIPT = auto()
    TYPESCRIPT = auto()
    TSX = auto()
    GO = auto()
    RUST = auto()
    JAVA = auto()
    C = auto()


ECMASCRIPT = frozenset({Language.JAVASCRIPT, Language.TYPESCRIPT, Language.TSX})
PACKAGED = frozenset({Language.GO, Language.JAVA, Language.C})  # a file sees its package's names with no import
MANIFEST = "manifest"  # not code, but it names targets or says where modules are

_SUFFIXES = {
    **dict.fromkeys(("py", "pyi", "pyw"), Language.PYTHON),
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), Language.JAVASCRIPT),
    **dict.fromkeys(("ts", "mts", "cts"), Language.TYPESCRIPT),
    **dict.fromkeys(("c", "h"), Language.C),
    "tsx": Language.TSX,
    "go": Language.GO,
    "rs": Language.RUST,
    "java": Language.JAVA,
    **dict.fromkeys(("mk", "just"), MANIFEST),
}
_MANIFESTS = frozenset({
    "makefile", "gnumakefile", "justfile", ".justfile", "package.json", "pyproject.toml", "go.mod", "cargo.toml",
    "tsconfig.json", "tsconfig.app.json", "tsconfig.base.json", "jsconfig.json",
})  # fmt: skip


def language_of(path: str) -> str:
    """A `Language`, `MANIFEST`, or "" for a file that is only listed."""
    name = path.rpartition("/")[2]
    if name.lower() in _MANIFESTS:
        return MANIFEST
    return _SUFFIXES.get(name.rpartition(".")[2], "") if "." in name else ""
