"""Parquet, through pyarrow."""

from collections.abc import Iterator
from typing import IO

import orjson

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files.contents import Reading, Record
from es_topiclabel.sources.files.streams import too_large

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
            # Dates, decimals and bytes become text, so that a record is the same as from JSON.
            rows = batch.to_pylist(maps_as_pydicts="lossy")
            yield from orjson.loads(orjson.dumps(rows, _as_text, orjson.OPT_NON_STR_KEYS))
    except (pyarrow.ArrowException, OSError, ValueError, TypeError) as error:
        raise InputError(f"the Parquet file is damaged ({error}).") from None


def _as_text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
