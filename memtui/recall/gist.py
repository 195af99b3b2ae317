"""The part of a message that is embedded.

The embedder's time goes with the number of tokens, and in an agent's message about a third of them are Markdown,
punctuation, folders and hashes. Those say little about its subject, and keyword search still reads the whole text.
"""

import re

MOST_TOKENS = 78  # a message's opening says what it is about

_MOST_CHARACTERS = 2000
_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_LINK_HASH_OR_FOLDERS = re.compile(r"https?://\S+|\b[0-9a-f]{7,}\b|(?<![\w.@~/-])[\w.@~-]*/(?:[\w.@-]+/)+")
_PUNCTUATION = re.compile(r"[!-&(-\-/:->@\[-`{-~\u2010-\u2018\u201a-\u2bff]|(?<!\w)[.?']|[.?](?=\S)")


def gist(text: str) -> str:
    """The words of the text's opening, with only the punctuation that ends a sentence."""
    opening = text[:_MOST_CHARACTERS]
    prose = _LINK_HASH_OR_FOLDERS.sub(" ", _CODE_BLOCK.sub(" ", opening))
    words = _PUNCTUATION.sub(" ", prose).split() or _PUNCTUATION.sub(" ", opening).split()
    return " ".join(words)
