"""Parquet, through pyarrow."""

import datetime
from collections.abc import Iterator
from typing import IO, Any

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
        table = pyarrow.parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False, coerce_int96_timestamp_unit="us")
        for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
            if not reading.streaming and (size := size + batch.nbytes) > reading.max_bytes:
                raise too_large(reading.max_bytes)
            # Dates, decimals and bytes become text, so that a record is the same as from JSON.
            yield from orjson.loads(orjson.dumps(_rows(batch), _as_text, orjson.OPT_NON_STR_KEYS))
    except (pyarrow.ArrowException, OSError, ValueError, TypeError) as error:
        raise InputError(f"the Parquet file is damaged ({error}).") from None


def _rows(batch: Any) -> Any:
    try:
        return batch.to_pylist(maps_as_pydicts="lossy")
    except (OverflowError, ValueError):  # Python has no nanoseconds and no year past 9999, so Arrow spells these.
        rows = batch.to_struct_array()
        return rows.cast(_with_times_as_text(rows.type)).to_pylist(maps_as_pydicts="lossy")


def _with_times_as_text(kind: Any) -> Any:
    import pyarrow as pa

    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_with_times_as_text(field.type)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(kind.key_type, _with_times_as_text(kind.item_type))
    if pa.types.is_nested(kind):
        return pa.large_list(_with_times_as_text(kind.value_type))
    return pa.string() if pa.types.is_temporal(kind) else kind


def _as_text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat()
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
