"""Reading each grammar's nodes: the details that a query cannot express."""

from memtui.codegraph.languages import Language
from memtui.codegraph.parse.builder import Builder
from memtui.codegraph.parse.syntax.base import Syntax
from memtui.codegraph.parse.syntax.common import CommonSyntax
from memtui.codegraph.parse.syntax.cpp import CppSyntax
from memtui.codegraph.parse.syntax.csharp import CSharpSyntax
from memtui.codegraph.parse.syntax.kotlin import KotlinSyntax
from memtui.codegraph.parse.syntax.php import PhpSyntax
from memtui.codegraph.parse.syntax.ruby import RubySyntax

_READERS: dict[Language, type[Syntax]] = {
    Language.CPP: CppSyntax,
    Language.CSHARP: CSharpSyntax,
    Language.KOTLIN: KotlinSyntax,
    Language.PHP: PhpSyntax,
    Language.RUBY: RubySyntax,
}


def syntax_of(language: Language, file: Builder) -> Syntax:
    return _READERS.get(language, CommonSyntax)(language, file)
