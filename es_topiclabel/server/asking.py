"""Takes `ext.topiclabel` out of a search body, and leaves every other byte as it came."""

from typing import NamedTuple

from es_topiclabel.errors import InputError, OptionError
from es_topiclabel.search.plan import EXTENSION
from es_topiclabel.server import splicing
from es_topiclabel.server.bodies import THREAD_FROM_BYTES
from es_topiclabel.server.parsing import parse

QUOTED_KEY = f'"{EXTENSION}"'.encode()


class Asking(NamedTuple):
    search: bytes
    options: bytes

    @property
    def is_off(self) -> bool:
        return self.options in (b"false", b"null")

    def requested(self) -> object:
        try:
            return {} if self.options == b"true" else parse(self.options, comments=True)
        except InputError as error:
            raise OptionError(str(error)) from None


def is_plain(data: bytes) -> bool:
    """Whether a glance shows that a body asks for no topics."""
    return len(data) < THREAD_FROM_BYTES and QUOTED_KEY not in data


def taken_apart(data: bytes) -> Asking | None:
    """`None` for a body that the engine must judge as it is."""
    try:
        if QUOTED_KEY not in data or not (outer := splicing.find(data, "ext")):
            return None
        if not (ours := splicing.find(ext := data[outer.value], EXTENSION)):
            return None
        others = splicing.without(ext, ours)
        is_alone = splicing.is_empty(others)
        search = splicing.without(data, outer) if is_alone else splicing.with_member(data, "ext", others)
    except ValueError:
        return None
    return Asking(search, ext[ours.value])
