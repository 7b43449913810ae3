"""Markdown and reStructuredText, whose headings are found without a grammar."""

from palace_core.syntax.language import Language


def _is_sphinx_page(extension: str, text: str) -> bool:
    return extension == "txt" and "\n====" in text[:2000] and "\n.. " in text


MARKDOWN = Language("markdown", "md mdx mdc markdown", "prose", queries=())
RST = Language("rst", "rst", "prose", claims=_is_sphinx_page, queries=())
