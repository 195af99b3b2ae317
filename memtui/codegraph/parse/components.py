"""A Vue or Svelte component as one script in which everything keeps its line.

The `<script>` blocks are copied. Each expression of the template becomes a statement that uses it, and each component
tag becomes a call.
"""

import re
from collections.abc import Iterator

from memtui.codegraph.languages import Language
from memtui.codegraph.parse.grammars import grammar

_BLOCK_START = re.compile(r"""<!--|<(script|style)(?=[\s>])((?:"[^"]*"|'[^']*'|[^<>"'])*+)>""")
_JSX = re.compile(r"""lang=["']?[jt]sx""")
_TAG = re.compile(r"<([A-Z][\w.]*|[a-z]\w*(?:-\w+)+)")
_VUE_ATTRIBUTE = re.compile(r"""\s(?!v-slot)(?:v-|[:@])[^\s=<>]*+=(?:"([^"]*)"|'([^']*)')""")
_VUE_INTERPOLATION = re.compile(r"\{\{((?:(?!\{\{|\}\}).)*+)\}\}", re.DOTALL)
_VUE_LOOP_VARIABLES = re.compile(r"^[\w\s,(){}\[\]]*?\s(?:in|of)\s")
_SVELTE_DIRECTIVE = re.compile(r"\s(?:use|transition|in|out|animate):([\w.$]+)")
_SVELTE_KEYWORD = re.compile(r"^\s*(?::else if|[#@]\w+|\.\.\.)")
_SVELTE_BINDINGS = re.compile(r"\s(?:as|then|catch)\s.*", re.DOTALL)
_SVELTE_STORE = re.compile(r"(?<![\w$])\$(?=[a-zA-Z_])")
_NOT_NEWLINE = re.compile(r"[^\n]")


def component_name(path: str) -> str:
    """As a template spells it: `cart-item.vue` is `CartItem`."""
    return _pascal_case(path.rpartition("/")[2].rpartition(".")[0])


def as_script(language: Language, source: str) -> tuple[Language, str]:
    """The script, and the grammar to parse it with."""
    pieces: list[tuple[int, str]] = []
    markup, dialect, position = [], Language.TYPESCRIPT, 0
    while block := _BLOCK_START.search(source, position):
        end = source.find(f"</{block[1]}" if block[1] else "-->", block.end())
        end = len(source) if end < 0 else end
        if block[1] == "script" and "json" not in block[2]:
            pieces.append((block.end(), source[block.end() : end]))
            dialect = Language.TSX if _JSX.search(block[2]) else dialect
        markup += [source[position : block.start()], _blank(source[block.start() : end])]
        position = end
    template = "".join([*markup, source[position:]])
    expressions = _vue_expressions(template) if language is Language.VUE else _svelte_expressions(template)
    pieces += [(start, statement) for start, code in expressions if (statement := _statement(code))]
    pieces += [(tag.start(), f";()=>{_pascal_case(tag[1])}();") for tag in _TAG.finditer(template)]
    return dialect, _lay_out(source, sorted(pieces))


def _lay_out(source: str, pieces: list[tuple[int, str]]) -> str:
    """Join the pieces, each on the line of its position in `source`."""
    script, position, owed = [], 0, 0
    for start, code in pieces:
        owed += source.count("\n", position, start)
        if owed >= 0:  # otherwise it lies inside the previous piece
            script += ["\n" * owed, code]
            owed = -code.count("\n")
        position = start
    return "".join(script) + "\n" * (owed + source.count("\n", position))


def _statement(code: str) -> str:
    """The code inside a function, where it sees all that the script defines; "" if it is not valid."""
    for statement in f";()=>$use({code});", f";()=>{{{code}}};":
        if not grammar(Language.TYPESCRIPT).parse(statement.encode()).has_error:
            return statement
    return ""


def _vue_expressions(template: str) -> Iterator[tuple[int, str]]:
    for found in _VUE_INTERPOLATION.finditer(template):
        yield found.start(1), found[1]
    for found in _VUE_ATTRIBUTE.finditer(template):
        code = found[1] or found[2] or ""
        if found[0].lstrip().startswith("v-for"):
            code = _VUE_LOOP_VARIABLES.sub(lambda variables: _blank(variables[0]), code)
        yield found.start() + 1, code


def _svelte_expressions(template: str) -> Iterator[tuple[int, str]]:
    for found in _SVELTE_DIRECTIVE.finditer(template):
        yield found.start(1), found[1]
    depth = start = 0
    for brace in re.finditer("[{}]", template):
        if brace[0] == "{":
            start = start if depth else brace.end()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, _svelte_expression(template[start : brace.start()])


def _svelte_expression(code: str) -> str:
    if code.startswith(("#each", "#await")):
        code = _SVELTE_BINDINGS.sub("", code)
    code = _SVELTE_KEYWORD.sub(lambda keyword: _blank(keyword[0]), code)
    return _SVELTE_STORE.sub("", code)  # `$cart` reads the store `cart`


def _blank(text: str) -> str:
    return _NOT_NEWLINE.sub(" ", text)


def _pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("-"))
