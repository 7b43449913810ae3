"""C and C++."""

from palace_core.syntax.language import Dialect, Language

_CPP_SIGNS = ("\nnamespace ", "\ntemplate <", "\ntemplate<", "\nclass ", "public:\n", "std::")

C = Language("c", "c h", dialect=Dialect(shallow=True))
CPP = Language(
    "cpp",
    "cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp cu cuh",
    claims=lambda extension, text: extension == "h" and any(sign in text for sign in _CPP_SIGNS),
    queries=("cpp.scm", "definitions.scm"),
    dialect=Dialect(shallow=True, owners_are_types=True),
)
