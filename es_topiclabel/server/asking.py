"""Takes `ext.topiclabel` out of a search body, and leaves every other byte as it came."""

from typing import NamedTuple

from es_topiclabel.base.errors import OptionError
from es_topiclabel.search.plan import EXTENSION
from es_topiclabel.server import splicing
from es_topiclabel.server.parsing import THREAD_FROM_BYTES, TOO_DEEP, as_engines_read, check_size, parse_object

QUOTED_KEY = f'"{EXTENSION}"'.encode()
_OFF = (b"false", b"null")


class Asking(NamedTuple):
    search: bytes
    options: bytes

    @property
    def is_off(self) -> bool:
        return self.options in _OFF

    def requested(self) -> object:
        check_size("'ext.topiclabel'", self.options)
        if self.options.startswith(b"{"):
            return parse_object(as_engines_read(self.options))
        return {} if self.options == b"true" else None


def is_plain(data: bytes) -> bool:
    """Whether a glance shows that a body asks for no topics."""
    return len(data) < THREAD_FROM_BYTES and QUOTED_KEY not in data


def taken_apart(data: bytes) -> Asking | None:
    """`None` for a body that the engine must judge as it is."""
    try:
        ext = splicing.value_of(data, "ext") if QUOTED_KEY in data else None
        if not ext or not (options := splicing.value_of(ext, EXTENSION)):
            return None
        others = splicing.without(ext, EXTENSION)
        has_others = b'"' in splicing.without_comments(others)
        return Asking(
            splicing.with_member(data, "ext", others) if has_others else splicing.without(data, "ext"), options
        )
    except RecursionError:
        raise OptionError(TOO_DEEP) from None
    except ValueError:
        return None
