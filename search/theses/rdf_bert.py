"""RDF+BERT: go on with BERT's own pre-training, on the graph's triples (Yim 2020, section 3.2)."""

import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from torch.nn.functional import cross_entropy
from transformers import AutoConfig, AutoTokenizer, BertForPreTraining, DataCollatorForLanguageModeling

from kg.forest import breadth_first, spoken
from kg.graph import Graph
from kg.progress import Progress
from search.errors import SearchError
from search.theses.tuning import HELD_OUT_BATCHES, HELD_OUT_EVERY, Plan, batch_of, device, freeze_below, loading

TRIPLES = 2  # in a sequence: with one, comparing two heads would be all there is to next-sequence prediction
LONGEST_PAIR = 96  # tokens; only a definition is ever cut
UNMASKED = -100  # transformers' label for a token that is not predicted

Pair = tuple[str, str]


class RdfBert:
    """Predict masked word pieces, and whether the second of two sequences follows the first in the walk."""

    def __init__(self, graph: Graph, plan: Plan, progress: Progress) -> None:
        torch.manual_seed(plan.seed)
        with loading(plan.base):
            if AutoConfig.from_pretrained(plan.base).model_type != "bert":
                raise SearchError(f"{plan.base} is not a BERT, so it cannot predict a next sequence. Change --base.")
            self._tokenizer = AutoTokenizer.from_pretrained(plan.base)
            self.network = BertForPreTraining.from_pretrained(plan.base)
        freeze_below(self.network.bert, plan.layers)
        self._plan, self._mask = plan, DataCollatorForLanguageModeling(self._tokenizer)
        wanted = (plan.steps + HELD_OUT_BATCHES) * plan.batch
        self._training: list[Pair] = []
        self._held_out: list[Pair] = []
        for number, pair in enumerate(islice(self._pairs(graph), wanted)):
            (self._held_out if number % HELD_OUT_EVERY == 1 else self._training).append(pair)
            progress("Walking the graph", number + 1, wanted)
        if not self._held_out:
            raise SearchError("The graph has too few triples to train on. Load more with: rescatter kg load")

    def losses(self, number: int, held_out: bool) -> dict[str, torch.Tensor]:
        pairs = self._held_out if held_out else self._training
        random = np.random.default_rng([self._plan.seed, number])
        chosen = batch_of(len(pairs), number, self._plan)
        seconds = [at if random.random() < 0.5 else int(random.integers(len(pairs))) for at in chosen]
        strangers = torch.tensor([int(first != second) for first, second in zip(chosen, seconds, strict=True)])
        inputs = self._tokenizer(
            [pairs[at][0] for at in chosen],
            [pairs[at][1] for at in seconds],
            padding=True,
            truncation=True,
            max_length=LONGEST_PAIR,
            return_tensors="pt",
        )
        torch.manual_seed(int(random.integers(1 << 31)))
        inputs["input_ids"], labels = self._mask.torch_mask_tokens(inputs["input_ids"])
        labels, output = labels.to(device()), self.network.bert(**inputs.to(device()))
        masked = labels != UNMASKED  # scoring the whole vocabulary at every other place would be wasted
        words, follows = self.network.cls(output.last_hidden_state[masked], output.pooler_output)
        return {
            "masked_words": cross_entropy(words.float(), labels[masked], reduction="sum") / max(len(words), 1),
            "next_sequence": cross_entropy(follows.float(), strangers.to(device())),
        }

    def save(self, folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder.parent) as plain:
            self.network.bert.save_pretrained(plain)
            self._tokenizer.save_pretrained(plain)
            # To a plain transformer, sentence-transformers adds mean pooling.
            SentenceTransformer(plain, device="cpu").save(str(folder), create_model_card=False)

    def _pairs(self, graph: Graph) -> Iterator[Pair]:
        """Consecutive sequences. No triple is in two pairs, so none that is held out is trained on."""
        triples = (spoken(graph, triple) for triple in breadth_first(graph, self._plan.seed))
        separator = f" {self._tokenizer.sep_token} "
        while len(run := list(islice(triples, 2 * TRIPLES))) > TRIPLES:
            yield separator.join(run[:TRIPLES]), separator.join(run[TRIPLES:])
