"""Whether a model's memory grows with the stream."""

import gc
import tracemalloc

from bench.jobs import naive_bayes as new_model
from bench.streams import Stream


def bytes_held(stream: Stream, passes: int) -> int:
    """What a model still holds after going over the stream some number of times."""
    chunks = stream.chunks(50)
    # Compiling takes memory too, but only once.
    new_model(stream).update_metrics_and_fit(*chunks[0])
    tracemalloc.start()
    model = new_model(stream)
    for _ in range(passes):
        for chunk in chunks:
            model.update_metrics_and_fit(*chunk)
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return held
