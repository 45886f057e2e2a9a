"""Plain text from snippets and pages."""

import html
import re
import unicodedata

_HIDDEN = re.compile(r"<(script|style)\b.*?(?:</\1\s*>|$)|<!--.*?(?:-->|$)", re.DOTALL | re.IGNORECASE)
_INLINE_TAG = re.compile(r"</?(?:a|abbr|b|code|em|font|i|mark|small|span|strong|su[bp]|u)(?:\s[^<>]*)?>", re.IGNORECASE)
_OTHER_TAG = re.compile(r"<[/!?]?[a-zA-Z][^<>]*(?:>|$)")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.]+")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_INVISIBLE = re.compile("[\xad\u200b\ufeff]|\x1b\\[[0-9;]*m")


def plain_text(text: str) -> str:
    """Drop tags, entities and addresses. Where they parted two phrases, a line break stays."""
    if "&" in text:
        # Twice, as an engine's HTML encoder escapes the entities of a page again.
        text = html.unescape(html.unescape(text))
    if "<" in text:
        text = _OTHER_TAG.sub("\n", _INLINE_TAG.sub("", _HIDDEN.sub("\n", text)))
    if ("/" in text and "://" in text) or "www." in text or "@" in text:
        text = _ADDRESS.sub("\n", text)
    if not text.isprintable():
        text = _UNPRINTABLE.sub("\n", _INVISIBLE.sub("", text))
    return text if text.isascii() else unicodedata.normalize("NFC", text)
