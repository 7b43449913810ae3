"""What the model reads of a file and of a passage.

It was trained on short English, and its time grows with a text's length. So code is given to it as a few
dozen plain words. A change here needs a new `VERSION`, or cached vectors would be taken for the new ones.
"""

import math
import re
from collections import Counter
from itertools import islice

from palace_core.index.reader import FileRow, Reader
from palace_core.index.terms import parts_of, words_in
from palace_core.search.lexicon import QUESTION_WORDS

VERSION = 2

_FILE_WORDS = 36
_PASSAGE_WORDS = 28
_PASSAGES_READ = 60  # of a file
_LONGEST_WORD = 24  # letters; a longer one is encoded data
_IMPORT = re.compile(r"(?m)^[ \t]*(import|from|use|using|package|namespace|#include|require)\b.*$")
_SYNTAX = """
import from export default const let var def func fn fun function class struct interface enum type impl pub
public private protected static final void return if else elif for while end self this new nil null none true
false undefined string str int bool boolean err async await try catch except package use using namespace
require not no all any get set div span href src com org www http https github ctx fmt val override extends
"""
_EMPTY_WORDS = QUESTION_WORDS.union(_SYNTAX.split())


def file_text(reader: Reader, file: FileRow) -> str:
    """Return a file's name and its most telling words, above all those in the names that it defines."""
    content = "\n".join(chunk.content for chunk in islice(reader.chunks(file), _PASSAGES_READ))
    names = " ".join(symbol.name for symbol in reader.symbol_rows_over(file, [(1, file.lines)]))
    return _summary(file.path, content, names, _FILE_WORDS)


def passage_text(path: str, content: str) -> str:
    return _summary(path, content, "", _PASSAGE_WORDS)


def _summary(path: str, content: str, names: str, count: int) -> str:
    """Return the words of the file's folder and name, and then the best `count` in the order of the text."""
    in_text, in_names = _word_counts(_IMPORT.sub("", content)), _word_counts(names)

    def worth(word: str) -> float:
        # A word's length stands for its rarity, which only the other files could tell.
        return (math.log1p(in_text[word]) + math.log1p(in_names[word])) * math.sqrt(min(len(word), 8))

    best = set(sorted(in_text, key=worth, reverse=True)[:count])
    parts = (part for word in words_in(" ".join(path.split("/")[-2:])) for part in parts_of(word))
    title = " ".join(dict.fromkeys(filter(str.isalpha, parts)))
    return f"{title}: {' '.join(word for word in in_text if word in best)}"


def _word_counts(text: str) -> Counter[str]:
    """Count the parts of a text's identifiers and words, in the order in which they first come."""
    counts: Counter[str] = Counter()
    for word, times in Counter(words_in(text)).items():
        for part in parts_of(word):
            if 2 < len(part) <= _LONGEST_WORD and part.isalpha() and part not in _EMPTY_WORDS:
                counts[part] += times
    return counts
