"""Plain text from snippets and pages."""

import html
import re
import unicodedata
from itertools import pairwise

from es_topiclabel.analysis.frames import BREAK, without_frame

_HIDDEN = re.compile(r"<(script|style)\b.*?(?:</\1\s*>|$)|<!--.*?(?:-->|$)", re.DOTALL | re.IGNORECASE)
_INLINE_TAG = re.compile(r"</?(?:a|abbr|b|code|em|font|i|mark|small|span|strong|su[bp]|u)(?:\s[^<>]*)?>", re.IGNORECASE)
_OTHER_TAG = re.compile(r"<[/!?]?[a-zA-Z][^<>]*(?:>|$)")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.]+")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_INVISIBLE = re.compile("\xad\n?|[\u200b\ufeff]|\x1b\\[[0-9;]*m")
_HYPHENATED = re.compile(r"[-\u2010](?<=[^\W\d].) ?\n *(?=[^\W\d])")
_FULL_LINE = range(55, 81)
"""The lengths at which mail programs and printed pages break a line."""


def plain_text(text: str) -> str:
    """Drop tags, entities and addresses. Where they parted two phrases, an empty line stays.

    What frames a message goes too, and lines that were wrapped are joined.
    """
    if "&" in text:
        # Twice, as an engine's HTML encoder escapes the entities of a page again.
        text = html.unescape(html.unescape(text))
    if "<" in text:
        text = _OTHER_TAG.sub(BREAK, _INLINE_TAG.sub("", _HIDDEN.sub(BREAK, text)))
    if not text.isprintable():
        text = _UNPRINTABLE.sub(BREAK, _INVISIBLE.sub("", text.replace("\r\n", "\n")))
    text = without_frame(text)
    if "\n" in text:
        text = _unwrapped(text)
    if ("/" in text and "://" in text) or "www." in text or "@" in text:
        text = _ADDRESS.sub(BREAK, text)
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def _unwrapped(text: str) -> str:
    text = _HYPHENATED.sub(lambda hyphen: "" if hyphen.string[hyphen.end()].islower() else "-", text)
    lines = [line.strip() for line in text.split("\n")]
    wrapped = [line + (" " if _runs_on(line, following) else "\n") for line, following in pairwise(lines)]
    return "".join([*wrapped, lines[-1]])


def _runs_on(line: str, following: str) -> bool:
    """Whether a sentence goes on in the next line. The items of a list are short, or begin with a capital."""
    if not (line[-1:].isalnum() and following[:1].isalnum()):
        return False
    return len(line) in _FULL_LINE or (following[0].islower() and line.count(" ") + following.count(" ") > 4)
