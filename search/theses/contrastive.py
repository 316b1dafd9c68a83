"""Teach a sentence encoder the graph: an entity's name should lie nearest to what the graph says of it."""

from itertools import islice
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer
from torch.nn.functional import cross_entropy, normalize

from kg.descriptions import describe
from kg.graph import Graph
from kg.progress import Progress
from kg.words import split_qualifier
from search.errors import SearchError
from search.theses.tuning import HELD_OUT_BATCHES, HELD_OUT_EVERY, Plan, batch_of, device, freeze_below, loading

SHARPNESS = 20  # the inverse temperature that sentence-transformers' own models were trained at
DESCRIBING_WORDS = 32  # an abstract's opening says what the thing is


class Contrastive:
    """The other descriptions in a batch are the negatives. Names are cut from descriptions, or spelling would do."""

    def __init__(self, graph: Graph, plan: Plan, progress: Progress) -> None:
        with loading(plan.base):
            self.network = SentenceTransformer(plan.base)
        freeze_below(self.network[0].get_submodule("model"), plan.layers)
        self._plan = plan
        wanted = (plan.steps + HELD_OUT_BATCHES) * plan.batch
        self._training: list[tuple[str, str]] = []
        self._held_out: list[tuple[str, str]] = []
        for number, each in enumerate(islice(describe(graph), wanted)):
            words = each.text.replace(split_qualifier(each.label)[0], "it").split()[:DESCRIBING_WORDS]
            (self._held_out if number % HELD_OUT_EVERY == 1 else self._training).append((each.label, " ".join(words)))
            progress("Describing entities", number + 1, wanted)
        if not self._held_out:
            raise SearchError("The graph has too few entities to train on. Load more with: rescatter kg load")

    def losses(self, number: int, held_out: bool) -> dict[str, torch.Tensor]:
        pairs = self._held_out if held_out else self._training
        chosen = [pairs[at] for at in batch_of(len(pairs), number, self._plan)]
        names, descriptions = (self._vectors(list(texts)) for texts in zip(*chosen, strict=True))
        scores = SHARPNESS * (names @ descriptions.T).float()
        return {"pairs": cross_entropy(scores, torch.arange(len(chosen), device=device()))}

    def save(self, folder: Path) -> None:
        self.network.save(str(folder), create_model_card=False)

    def _vectors(self, texts: list[str]) -> torch.Tensor:
        features = self.network.preprocess(texts)
        placed = {name: each.to(device()) if torch.is_tensor(each) else each for name, each in features.items()}
        return normalize(self.network(placed)["sentence_embedding"])
