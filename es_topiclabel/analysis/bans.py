"""The request's banned labels."""

import re
from collections.abc import Callable, Sequence

from es_topiclabel.analysis.ignored_values import IgnoredValues
from es_topiclabel.base.errors import OptionError

MAX_PATTERNS = 200


class Bans:
    """Phrases are banned by their stems, patterns and ignored values by a label's text."""

    def __init__(self, entries: Sequence[str], ignored: IgnoredValues | None = None) -> None:
        self._ignored = ignored
        self.phrases = [entry for entry in entries if not _is_pattern(entry)]
        patterns = list(filter(_is_pattern, entries))
        if len(patterns) > MAX_PATTERNS:
            raise OptionError(f"'banned_labels' has {len(patterns):,} patterns; the limit is {MAX_PATTERNS}.")
        self.patterns = [_compile(pattern) for pattern in patterns]

    def match(self, label: str) -> bool:
        if self._ignored and self._ignored.remove(label) != label:
            return True
        return bool(self.patterns) and any(search(label) for search in self.patterns)


def _is_expression(entry: str) -> bool:
    return len(entry) > 2 and entry[0] == entry[-1] == "/"


def _is_pattern(entry: str) -> bool:
    return "*" in entry or _is_expression(entry)


def _compile(entry: str) -> Callable[[str], object]:
    # RE2 matches in linear time, so no pattern of a user's can run away.
    import re2

    settings = re2.Options()
    settings.log_errors = False
    if _is_expression(entry):
        expression = entry[1:-1]
    else:
        # A star that stands alone is any number of whole words; inside a word, any letters.
        words = [
            "(?:.* )?" if word == "*" else ".*".join(map(re.escape, word.split("*"))) + " " for word in entry.split()
        ]
        expression = f"(?i)^{''.join(words)}$"
    try:
        search = re2.compile(expression, settings).search
    except (re2.error, UnicodeError):
        raise OptionError(f"'banned_labels' has an invalid RE2 expression: {entry!r}.") from None
    return search if _is_expression(entry) else lambda label: search(label + " ")
