"""C and C++."""

import re

from palace_core.syntax.language import Dialect, Language, Numbering

_CPP_SIGNS = (
    *("\nnamespace ", "\nusing namespace ", "\ntemplate <", "\ntemplate<", "\nclass ", "\nenum class "),
    *("public:\n", "std::", "virtual ~", ") const {", ") const;", ") const =", " override;", " override {"),
)


def _is_cpp_header(extension: str, text: str) -> bool:
    if extension != "h":
        return False
    text = f"\n{text}"
    return any(sign in text for sign in _CPP_SIGNS) or bool(
        re.search(r"\nstruct \w+ *(?:final\b|: *\w)", text)
    )


_NUMBERING = Numbering("enumerator_list")
C = Language("c", "c h", dialect=Dialect(shallow=True), numbering=_NUMBERING)
CPP = Language(
    "cpp",
    "cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp cu cuh cppm ixx cxxm ccm mpp",
    claims=_is_cpp_header,
    numbering=_NUMBERING,
    queries=("cpp.scm", "definitions.scm"),
    dialect=Dialect(shallow=True, owners_are_types=True),
)
