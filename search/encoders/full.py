"""The torch runtime, for GPUs and for models that ONNX cannot run. Importing it imports torch."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from sentence_transformers import SentenceTransformer
from transformers.utils import logging

from search.encoders.model import Model, Vectors, unit

BATCH = 32


class TorchEncoder:
    """Batches only texts of one token count, and fills every GPU batch.

    With no padding and a fixed shape, the same kernels compute a text whatever its companions are.
    """

    def __init__(self, model: Model, batch: int | None = None) -> None:
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self.model = model
        self._network = SentenceTransformer(str(model.folder / "torch"), local_files_only=True)
        self._batch = batch or (1 if self._network.device.type == "cpu" else BATCH)

    def encode_documents(self, texts: Sequence[str]) -> Vectors:
        return self._encode(texts, self.model.document_prompt, "document")

    def encode_queries(self, texts: Sequence[str]) -> Vectors:
        return self._encode(texts, self.model.query_prompt, "query")

    def _encode(self, texts: Sequence[str], prompt: str, task: str) -> Vectors:
        by_length = defaultdict(list)
        for position, text in enumerate(texts):
            by_length[len(self.model.tokenizer.encode(prompt + text))].append(position)
        vectors = np.empty((len(texts), self.model.dimensions), dtype=np.float32)
        for positions in by_length.values():
            filled = positions + positions[:1] * (-len(positions) % self._batch)
            batch = [texts[position] for position in filled]
            encoded = self._network.encode(batch, prompt=prompt, task=task, batch_size=self._batch)
            vectors[positions] = np.asarray(encoded)[: len(positions)]
        return unit(vectors)
