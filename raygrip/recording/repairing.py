"""Makes a finished file of what can be read of a recording."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

from . import format
from .container import mcap_writer
from .outputs import drafts_of
from .stream import Stream


def repair(
    recording: str | PathLike[str], path: str | PathLike[str] | None = None, *, overwrite: bool = False
) -> Path:
    """Copy the readable part of a truncated recording into a complete MCAP file, and return its path.

    The default path is NAME.repaired.mcap. The original file is never changed.
    """
    from mcap.records import Channel, Message, Schema

    stream = Stream(recording)
    target = stream.path.with_suffix(".repaired.mcap") if path is None else Path(path)
    schemas, channels = {0: 0}, dict[int, int]()
    with (
        drafts_of([target], stream.path, overwrite) as (draft,),
        draft.open("wb") as file,
        mcap_writer(file, format.PROFILE) as mcap,
    ):
        mcap.add_metadata(format.PROFILE, stream.about)
        for record, _, _ in stream.records():
            if isinstance(record, Message):
                mcap.add_message(
                    channels[record.channel_id],
                    record.log_time,
                    record.data,
                    record.publish_time,
                    record.sequence,
                )
            elif isinstance(record, Schema) and record.id not in schemas:  # the summary repeats them
                schemas[record.id] = mcap.register_schema(record.name, record.encoding, record.data)
            elif isinstance(record, Channel) and record.id not in channels:
                channels[record.id] = mcap.register_channel(
                    record.topic, record.message_encoding, schemas.get(record.schema_id, 0), record.metadata
                )
    return target
