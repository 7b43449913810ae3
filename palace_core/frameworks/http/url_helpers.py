"""The method of a URL that a template makes by a helper, such as `{% url "pet" %}`."""

from bisect import bisect_right

from palace_core.frameworks.http.rules import method_of
from palace_core.syntax.application.source import Source


def method_at(file: Source, offset: int) -> str:
    """Return the method that the attribute around an offset requests its URL by. Empty if there is none."""
    before = bisect_right(file.tags, offset, key=lambda tag: tag.start)
    tag = file.tags[before - 1] if before else None
    if tag is None or offset >= tag.end:
        return ""
    started = [
        (attribute.start, name) for name, attribute in tag.attributes.items() if attribute.start <= offset
    ]
    return (method_of(file, tag, max(started)[1]) if started else None) or ""
