"""The CPU runtime. It needs neither torch nor the network."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime

from search.encoders.model import Model, Vectors, unit


class Int8Encoder:
    """Runs one text a call: dynamic quantisation scales by the whole batch, which would leak between texts."""

    def __init__(self, model: Model, threads: int | None = None) -> None:
        self.model = model
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a text to a core is faster than all cores on a text
        options.log_severity_level = 3
        onnxruntime.disable_telemetry_events()
        slower = ["SkipLayerNormFusion"]  # its kernel takes five times as long as the two that it replaces
        self._session = onnxruntime.InferenceSession(
            model.folder / "int8.onnx", options, ["CPUExecutionProvider"], disabled_optimizers=slower
        )
        self._workers = ThreadPoolExecutor(threads or cores())

    def encode_documents(self, texts: Sequence[str]) -> Vectors:
        return self._encode([self.model.document_prompt + text for text in texts])

    def encode_queries(self, texts: Sequence[str]) -> Vectors:
        return self._encode([self.model.query_prompt + text for text in texts])

    def _encode(self, texts: Sequence[str]) -> Vectors:
        vectors = list(self._workers.map(self._run, texts) if len(texts) > 1 else map(self._run, texts))
        return unit(np.array(vectors, dtype=np.float32).reshape(len(texts), self.model.dimensions))

    def _run(self, text: str) -> Vectors:
        ids = np.array([self.model.tokenizer.encode(text).ids or [0]], dtype=np.int64)
        return np.asarray(self._session.run(None, {"ids": ids})[0][0], dtype=np.float32)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
