"""Prepare a model once: `python -m search.encoders.export MODEL FOLDER`.

It runs as a process of its own, so that the caller never imports torch.
"""

import hashlib
import json
import sys
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer, models, pre_tokenizers

from search.encoders.int8 import Int8Encoder
from search.encoders.model import Model, unit

LONGEST_WINDOW = 256  # longer passages blur their subject, and attention's cost grows with the square
FAITHFUL = 0.95  # the least cosine between an int8 vector and the original's

# Each query belongs to its own text and to no other. The mismatched pairs measure a model's baseline cosine.
PROBES = {
    "sourdough": "Leave the dough to rise overnight, then bake it in a very hot oven until the crust darkens.",
    "interest rates": "The central bank raised borrowing costs again on Tuesday in an effort to slow inflation.",
    "goalkeeper injury": "The club will be without its first-choice keeper for six weeks after he broke a finger.",
    "database index": "A B-tree keeps keys in order, so that a lookup reads a few pages and not the whole table.",
    "volcano": "Lava has been flowing from a fissure on the mountain's north side, and two villages were evacuated.",
    "violin concerto": "The soloist took the slow movement gently, and the orchestra followed her every turn. " * 9,
    "holiday allowance": "Staff may carry five days of unused leave into the next year.",
    "antibiotic resistance": "Bacteria that survive a course of treatment pass the genes responsible to other strains.",
}


class _OneText(torch.nn.Module):
    """The whole module stack, pooling and projections included, for one unpadded text."""

    def __init__(self, network: SentenceTransformer) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        vector: torch.Tensor = self.network({"input_ids": ids, "attention_mask": torch.ones_like(ids)})[
            "sentence_embedding"
        ]
        return vector


def export(name: str, folder: Path) -> None:
    # Eager attention exports to fewer operations: the fused kind guards each softmax against rows of padding.
    network = SentenceTransformer(name, device="cpu", model_kwargs={"attn_implementation": "eager"}).float()
    network.save(str(folder / "torch"), create_model_card=False)
    window = int(min(network.max_seq_length or LONGEST_WINDOW, LONGEST_WINDOW))
    tokenizer = _tokenizer(network)
    tokenizer.save(str(folder / "tokenizer.json"))
    queries = unit(np.asarray(network.encode_query(list(PROBES))))
    texts = unit(np.asarray(network.encode_document(list(PROBES.values()))))
    prompts = network.prompts
    default_prompt = prompts.get(network.default_prompt_name or "") or ""
    description = {
        "fingerprint": _fingerprint(network, tokenizer),
        "dimensions": texts.shape[1],
        "window": window,
        "query_prompt": prompts.get("query") or default_prompt,
        "document_prompt": prompts.get("document") or prompts.get("passage") or default_prompt,
        "unrelated": round(float((queries @ texts.T)[~np.eye(len(PROBES), dtype=bool)].mean()), 3),
        "int8": True,
    }
    (folder / "model.json").write_text(json.dumps(description), encoding="utf-8")
    try:
        _quantise(network, Model.read(folder))
        quantised = Int8Encoder(Model.read(folder)).encode_documents(list(PROBES.values()))
        faithful = bool((quantised * texts).sum(axis=1).min() >= FAITHFUL)
    except OSError:
        raise
    except Exception:  # the exporter has no one error for an architecture that it cannot trace
        faithful = False
    (folder / "model.json").write_text(json.dumps(description | {"int8": faithful}), encoding="utf-8")


def _tokenizer(network: SentenceTransformer) -> Tokenizer:
    """The model's own, or for word-vector models one that merely counts words."""
    own = getattr(network.tokenizer, "backend_tokenizer", network.tokenizer)
    if isinstance(own, Tokenizer):
        return Tokenizer.from_str(own.to_str())
    counter = Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
    counter.pre_tokenizer = pre_tokenizers.Whitespace()
    return counter


def _fingerprint(network: SentenceTransformer, tokenizer: Tokenizer) -> str:
    """Covers what decides a vector, and nothing that depends on library versions or where the model lies."""
    pooling = [str(getattr(module, "pooling_mode", "")) for module in network]
    prompts = sorted(filter(None, network.prompts.values()))
    hasher = hashlib.sha256(json.dumps([sorted(tokenizer.get_vocab().items()), pooling, prompts]).encode())
    for weights in network.parameters():
        hasher.update(weights.detach().numpy().tobytes())
    return hasher.hexdigest()[:20]


def _quantise(network: SentenceTransformer, model: Model) -> None:
    example = torch.tensor([model.tokenizer.encode(PROBES["sourdough"]).ids])
    exact = model.folder / "float.onnx"
    torch.onnx.export(
        _OneText(network).eval(),
        (example,),
        exact,
        input_names=["ids"],
        dynamic_shapes=({1: torch.export.Dim.DYNAMIC},),
        external_data=False,
        verbose=False,
    )
    # Seven-bit weights: eight overflow on processors without VNNI, which measurably bends the vectors.
    quantize_dynamic(
        exact, model.folder / "int8.onnx", ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
    )
    exact.unlink()


if __name__ == "__main__":
    try:
        export(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:
        print(" ".join(f"{error}".split())[:160] or type(error).__name__)
        sys.exit(1)
