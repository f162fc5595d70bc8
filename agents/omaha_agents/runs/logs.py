"""A run's scalars, for TensorBoard."""

import time
from collections.abc import Mapping
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter


def write_scalars(path: Path, steps: int, scalars: Mapping[str, float]) -> None:
    """Append one event. The usual writer does so from a thread, where a full disk would not stop the run."""
    values = [Summary.Value(tag=tag, simple_value=value) for tag, value in scalars.items()]
    event = Event(wall_time=time.time(), step=steps, summary=Summary(value=values))
    try:
        path.parent.mkdir(exist_ok=True)
        with path.open("ab") as file:
            RecordWriter(file).write(event.SerializeToString())
    except OSError as error:
        raise OSError(error.errno, f"cannot write {path}: {error.strerror}") from None
