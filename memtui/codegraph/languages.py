"""Which language a file is in, and the ways in which the indexed languages differ."""

import re
from enum import StrEnum, auto


class Language(StrEnum):
    PYTHON = auto()
    JAVASCRIPT = auto()
    TYPESCRIPT = auto()
    TSX = auto()
    VUE = auto()
    SVELTE = auto()
    GO = auto()
    RUST = auto()
    JAVA = auto()
    KOTLIN = auto()
    C = auto()
    CPP = auto()
    CSHARP = auto()
    RUBY = auto()
    PHP = auto()


SUPPORTED = "Python, JavaScript, TypeScript, Vue, Svelte, Go, Rust, Java, Kotlin, C, C++, C#, Ruby and PHP"
COMPONENTS = frozenset({Language.VUE, Language.SVELTE})  # markup with scripts inside
TYPED_SCRIPTS = frozenset({Language.TYPESCRIPT, Language.TSX, *COMPONENTS})
ECMASCRIPT = frozenset({Language.JAVASCRIPT, *TYPED_SCRIPTS})
C_FAMILY = frozenset({Language.C, Language.CPP})
NAMESPACED = frozenset({Language.CPP, Language.CSHARP, Language.KOTLIN, Language.PHP, Language.RUBY})
PACKAGED = frozenset({Language.GO, Language.JAVA, Language.C, *NAMESPACED})  # a file sees its package without imports
OVERLOADING = frozenset({Language.JAVA, Language.KOTLIN, Language.CPP, Language.CSHARP})  # `this` is implicit, too
WITH_EXTENSION_FUNCTIONS = frozenset({Language.KOTLIN, Language.CSHARP})
HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".ipp", ".tpp", ".inl")
UNKNOWN_SCRIPT = "a script without a known suffix"  # why it is skipped
MANIFEST = "manifest"  # not code, but it names targets or says where modules are

_SUFFIXES = {
    **dict.fromkeys(("py", "pyi", "pyw"), Language.PYTHON),
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), Language.JAVASCRIPT),
    **dict.fromkeys(("ts", "mts", "cts"), Language.TYPESCRIPT),
    **dict.fromkeys(("c", "h"), Language.C),  # the parser looks inside a `.h` file, which may be C++
    **dict.fromkeys(("cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "ipp", "tpp", "inl"), Language.CPP),
    **dict.fromkeys(("kt", "kts"), Language.KOTLIN),
    **dict.fromkeys(("rb", "rake", "ru", "gemspec", "jbuilder"), Language.RUBY),
    **dict.fromkeys(("php", "phtml"), Language.PHP),
    "cs": Language.CSHARP,
    "tsx": Language.TSX,
    "vue": Language.VUE,
    "svelte": Language.SVELTE,
    "go": Language.GO,
    "rs": Language.RUST,
    "java": Language.JAVA,
    **dict.fromkeys(("mk", "just"), MANIFEST),
}
_MANIFESTS = frozenset({
    "makefile", "gnumakefile", "justfile", ".justfile", "package.json", "pyproject.toml", "go.mod", "cargo.toml",
})  # fmt: skip
# Also the files that a tsconfig usually extends, such as packages/typescript-config/nextjs.json.
_TSCONFIG = re.compile(r"(?:[tj]s-?config[^/]*|(?:ts-?config|typescript)[^/]*/[^/]*|(?:^|/)base)\.json$")

# Source code that memtui has no parser for, by the suffixes of its files.
_UNSUPPORTED = {
    "Ada": "adb ads", "assembly": "asm s", "Astro": "astro",
    "Clojure": "clj cljc cljs", "COBOL": "cob cbl", "CoffeeScript": "coffee", "Crystal": "cr", "CUDA": "cu cuh",
    "Cython": "pyx pxd", "Dart": "dart", "EJS": "ejs", "Elixir": "ex exs heex", "Elm": "elm", "Ember": "gjs gts",
    "ERB": "erb", "Erlang": "erl hrl", "F#": "fs fsx", "Fortran": "f f90 f95", "GDScript": "gd", "Gleam": "gleam",
    "Groovy": "groovy", "Haml": "haml", "Haskell": "hs", "JSP": "jsp", "Julia": "jl", "Jupyter": "ipynb",
    "Lisp": "el lisp scm rkt", "Lua": "lua", "MDX": "mdx", "Mojo": "mojo", "Nim": "nim",
    "Objective-C": "m mm", "OCaml": "ml mli", "Pascal": "pas", "Perl": "pl pm", "R": "r",
    "Razor": "cshtml razor", "ReScript": "res", "Scala": "scala sc", "Slim": "slim", "Solidity": "sol",
    "Swift": "swift", "templ": "templ", "Twig": "twig", "Verilog": "v sv", "Visual Basic": "vb", "XAML": "xaml",
    "Zig": "zig",
}  # fmt: skip
# These define names too, but seldom call the project's functions.
STANDALONE = {
    "shell": "sh bash zsh fish bats", "PowerShell": "ps1 psm1", "batch": "bat cmd", "SQL": "sql", "Nix": "nix",
    "Terraform": "tf", "Protobuf": "proto", "GraphQL": "graphql gql", "Gradle": "gradle", "CMake": "cmake",
}  # fmt: skip
_UNSUPPORTED_SUFFIXES = {
    suffix: name for name, suffixes in (_UNSUPPORTED | STANDALONE).items() for suffix in suffixes.split()
}


def language_of(path: str) -> str:
    """A `Language`, `MANIFEST`, or "" for a file that is listed but not parsed."""
    name = path.rpartition("/")[2]
    if name.lower() in _MANIFESTS or (name.endswith(".json") and _TSCONFIG.search(path)):
        return MANIFEST
    return Language.RUBY if name == "Rakefile" else _SUFFIXES.get(_suffix(name), "")


def unsupported_language(path: str) -> str:
    """The name of the file's language, if it is source code that memtui cannot parse; otherwise ""."""
    return _UNSUPPORTED_SUFFIXES.get(_suffix(path.rpartition("/")[2]).lower(), "")


def _suffix(name: str) -> str:
    return name.rpartition(".")[2] if "." in name else ""
