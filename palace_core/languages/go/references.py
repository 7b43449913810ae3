import re

from palace_core.syntax.references.scoping import Scoping, names


def _name_of(text: str) -> str:
    """Return an identifier unchanged or, for a quoted import path, its package's conventional name."""
    if not text.startswith(('"', "`")):
        return text
    last = re.sub(r"[/.]v\d+$", "", text[1:-1]).rpartition("/")[2]
    return re.sub(r"^go-|[-.]go$|-", "", last)


SCOPING = Scoping(
    nested_packages=False,
    follows_imports=True,
    folder_packages=True,
    extends=True,
    implicit_interfaces=True,
    multiple_results=True,
    closed_libraries=True,
    checks_arity=True,
    anything=names("any"),
    common=names(
        """Add Close Del Done Err Error Flush Get Header Len Lock Name Next Read Reset Run Scan ServeHTTP Set
        String Unlock Value Wait Write WriteHeader WriteString"""
    ),
    name_of=_name_of,
)
