"""The taxonomy that a request names, loaded once for as long as its file stays the same."""

from functools import lru_cache
from pathlib import Path

from es_topiclabel.plugin import InputError, OptionError, Request
from es_topiclabel_external.taxonomy import Taxonomy

CACHED_TAXONOMIES = 8


def taxonomy_of(request: Request) -> Taxonomy:
    path = request.options.taxonomy
    if not path:
        raise OptionError("Set the option 'taxonomy' to 'general', or to one made by `es-topiclabel taxonomy build`.")
    try:
        status = Path(path).stat()
        return _load(path, (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    except (OSError, ValueError) as error:
        raise OptionError(f"Cannot read the taxonomy {path}: {getattr(error, 'strerror', error)}.") from None
    except InputError as error:
        raise OptionError(str(error)) from None


@lru_cache(CACHED_TAXONOMIES)
def _load(path: str, signature: tuple[int, ...]) -> Taxonomy:
    return Taxonomy.load(path)
