"""Appending a paragraph to a text, and cutting it out again to get the exact original back."""

import re


def newline_of(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


def append_paragraph(text: str, paragraph: str) -> str:
    """Return `text`, a blank line and `paragraph`. It ends in a newline unless `text` did not."""
    newline = newline_of(text)
    paragraph = paragraph.strip("\n").replace("\n", newline)
    if not text:
        return paragraph + newline
    return text + newline + (paragraph + newline if text.endswith("\n") else newline + paragraph)


def cut_paragraph(text: str, start: int, end: int) -> str:
    """Return `text` without the lines from `start` to `end`, and the blank line beside them."""
    head, tail = text[:start], text[end:]
    if not tail:
        return re.sub(r"(\r?\n){1,2}\Z", "", head)
    tail = re.sub(r"\A\r?\n" if head else r"\A(\r?\n){1,2}", "", tail)
    if not tail or tail.startswith(("\r", "\n")):
        head = re.sub(r"(\A|(?<=\n))\r?\n\Z", "", head)
    return head + tail
