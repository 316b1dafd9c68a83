"""A prepared model on disk, and the protocol that its two runtimes share."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from search.text.words import words

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
EXPORT_FORMAT = 1
LETTERS_PER_TOKEN = 3  # a model that spells a word in smaller pieces does not know it

Vectors = NDArray[np.float32]
Runtime = Literal["int8", "torch"]


@dataclass(frozen=True)
class EncoderId:
    """What a vector column records. Two vectors are stored together only if all three fields agree."""

    model: str
    fingerprint: str  # of the weights and the tokeniser, so a model that changes under its name is noticed
    runtime: Runtime


@dataclass(frozen=True)
class Model:
    folder: Path
    fingerprint: str
    dimensions: int
    window: int  # tokens read at once, special ones included
    query_prompt: str
    document_prompt: str
    unrelated: float  # the mean cosine of a query and a text on another subject
    int8: bool  # False for the rare model that ONNX cannot reproduce

    @classmethod
    def read(cls, folder: Path) -> "Model":
        return cls(folder, **json.loads((folder / "model.json").read_text(encoding="utf-8")))

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """Truncates to the window."""
        tokenizer = self._tokenizer()
        tokenizer.enable_truncation(self.window)
        return tokenizer

    def token_starts(self, text: str) -> list[int]:
        return [start for start, _ in self._whole_text_tokenizer.encode(text, add_special_tokens=False).offsets]

    def understands(self, text: str) -> bool:
        """Whether a text's vector means anything. That of a number, a code or nonsense reflects only its spelling."""
        for word in words(text):
            if word.term and word.form.isalpha():
                pieces = len(self.token_starts(word.surface))
                if pieces == 1 or not word.form.isascii() or len(word.form) >= LETTERS_PER_TOKEN * pieces:
                    return True
        return False

    def closeness(self, cosines: Vectors) -> Vectors:
        """Put cosines on one scale for all models: 0 is unrelated and 1 identical."""
        return (cosines - np.float32(self.unrelated)) / np.float32(1 - self.unrelated)

    @cached_property
    def _whole_text_tokenizer(self) -> Tokenizer:
        return self._tokenizer()

    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer


class Encoder(Protocol):
    """Gives unit vectors, each depending on its own text alone."""

    @property
    def model(self) -> Model: ...

    def encode_documents(self, texts: Sequence[str]) -> Vectors: ...

    def encode_queries(self, texts: Sequence[str]) -> Vectors: ...


def unit(vectors: NDArray[np.floating]) -> Vectors:
    """Scale rows to length 1; a row of zeros stays."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return np.asarray(vectors / np.maximum(lengths, 1e-9), dtype=np.float32)
