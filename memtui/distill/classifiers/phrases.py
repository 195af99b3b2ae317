"""A sentence's words and pairs of words, hashed. They catch the plain signs of a rule, which the encoder underrates."""

import itertools
import re
import zlib

BUCKETS = 2**17

_STEM = 5


def phrases(sentence: str) -> list[int]:
    """The buckets that the sentence falls in. Bucket 0 is every sentence's: it holds the bias."""
    words = ["^", *re.findall(r"[a-z]+|[?@:`]", re.sub("['’]", "", sentence.lower())), "$"]
    found = [*words, *map(" ".join, itertools.pairwise(words)), *(f"#{w[:_STEM]}" for w in words if len(w) > _STEM)]
    if words[-2] == "?":  # "can you avoid mocks?" is a wish, and "are there any mocks?" is not
        found += [f"?{' '.join(words[1:3])}", f"?{words[1]}"]
    return sorted({0, *(zlib.crc32(phrase.encode()) % BUCKETS for phrase in found)})
