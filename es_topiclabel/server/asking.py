"""Takes `ext.topiclabel` out of a search body, and leaves every other byte as it came."""

from typing import NamedTuple

from es_topiclabel.base.errors import InputError, OptionError
from es_topiclabel.search.plan import EXTENSION
from es_topiclabel.server import splicing
from es_topiclabel.server.parsing import THREAD_FROM_BYTES, check_size, parse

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
        outer = splicing.find(data, "ext")
        if not outer or not (ours := splicing.find(data, EXTENSION, outer.value.start)):
            return None
        search = splicing.without(data, ours)
        if splicing.is_empty(search, outer.value.start):
            search = splicing.without(data, outer)
    except ValueError:
        return None
    return Asking(search, data[ours.value])
