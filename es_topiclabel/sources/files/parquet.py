"""Parquet, through pyarrow."""

import datetime
import math
from collections.abc import Iterator
from typing import IO, Any

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files.contents import Reading, Record
from es_topiclabel.sources.files.streams import too_large
from es_topiclabel.sources.paths import is_vector

_BATCH_ROWS = 1_000


def records(file: IO[bytes], reading: Reading) -> Iterator[Record]:
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError("reading Parquet needs an extra: pip install 'es-topiclabel[parquet]'.") from None
    size = 0
    try:
        table = pyarrow.parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
            if not reading.streaming and (size := size + batch.nbytes) > reading.max_bytes:
                raise too_large(reading.max_bytes)
            yield from map(_as_json, batch.to_pylist(maps_as_pydicts="lossy"))
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise InputError(f"the Parquet file is damaged ({error}).") from None


def _as_json(value: Any) -> Any:
    """Dates, decimals and bytes become text, so that a record is the same as from JSON."""
    match value:
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else None
        case dict():
            return {str(key): _as_json(inner) for key, inner in value.items()}
        case list():
            return value if is_vector(value) else list(map(_as_json, value))
        case bytes():
            return value.decode(errors="replace")
        case datetime.date() | datetime.time():
            return value.isoformat()
    return str(value)
