"""What the model reads of a query, a file and a passage.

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

VERSION = 1

_FILE_WORDS = 40
_PASSAGE_WORDS = 48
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
    """Return the words of a file's path, and then its most telling words in the order in which they come."""
    content = "\n".join(chunk.content for chunk in islice(reader.chunks(file), _PASSAGES_READ))
    in_text = _word_counts(_IMPORT.sub("", content))
    symbols = reader.symbol_rows_over(file, [(1, file.lines)])
    in_names = _word_counts(" ".join(symbol.name for symbol in symbols))

    def worth(word: str) -> float:
        return math.log1p(in_text[word]) * math.sqrt(min(len(word), 8)) + 2 * math.log1p(in_names[word])

    words = [word for word in in_text if len(word) > 2]
    best = set(sorted(words, key=worth, reverse=True)[:_FILE_WORDS])
    return f"{_path_words(file.path)}: {' '.join(word for word in words if word in best)}"


def passage_text(path: str, content: str) -> str:
    """Return the words of the file's name and folder, and then the passage's first distinct words."""
    words = islice(_word_counts(_IMPORT.sub("", content)), _PASSAGE_WORDS)
    return f"{_path_words('/'.join(path.split('/')[-2:]))}: {' '.join(words)}"


def _path_words(path: str) -> str:
    parts = (part for word in words_in(path) for part in parts_of(word))
    return " ".join(dict.fromkeys(filter(str.isalpha, parts)))


def _word_counts(text: str) -> Counter[str]:
    """Count the parts of a text's identifiers and words, in the order in which they first come."""
    counts: Counter[str] = Counter()
    for word, times in Counter(words_in(text)).items():
        for part in parts_of(word):
            if 1 < len(part) <= _LONGEST_WORD and part.isalpha() and part not in _EMPTY_WORDS:
                counts[part] += times
    return counts
