"""The loop that fine-tunes a network: schedule, checkpoints, resuming and held-out loss."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from transformers.utils import logging

from kg.progress import Progress
from search.errors import SearchError

CHECKPOINT_SECONDS = 60  # an interrupted run loses at most this much
WARM_UP = 0.1  # the share of the steps over which the rate climbs, as in BERT
HELD_OUT_BATCHES = 16  # enough to read a loss to about a tenth
HELD_OUT_EVERY = 20  # one example in this many is never trained on


@dataclass(frozen=True)
class Plan:
    """All that decides a run. A checkpoint resumes only under the plan that wrote it."""

    base: str
    steps: int
    batch: int
    rate: float
    layers: int  # how many of the top layers learn; 0 trains the whole network
    seed: int
    graph: str  # its version


class Task(Protocol):
    @property
    def network(self) -> torch.nn.Module: ...

    def losses(self, number: int, held_out: bool) -> dict[str, torch.Tensor]:
        """Of one batch, which depends on its number alone."""

    def save(self, folder: Path) -> None:
        """As a sentence-transformers model."""


def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


@contextmanager
def loading(name: str) -> Iterator[None]:
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield
    except (OSError, ValueError) as error:
        cause = " ".join(str(error).split())[:120]
        raise SearchError(f"The model {name} could not be loaded ({cause}). Give --base a model's folder.") from error


def freeze_below(body: torch.nn.Module, layers: int) -> None:
    """Leave only the top layers of a transformer to learn; with 0, all of it."""
    if layers:
        stack = next(module for module in body.modules() if isinstance(module, torch.nn.ModuleList))
        body.get_submodule("embeddings").requires_grad_(False)
        stack[:-layers].requires_grad_(False)


def batch_of(size: int, number: int, plan: Plan) -> list[int]:
    """Positions among `size` examples, which are shuffled anew for each pass."""
    passes, at = divmod(number, max(size // plan.batch, 1))
    order = np.random.default_rng([plan.seed, passes]).permutation(size)
    return [int(each) for each in order[at * plan.batch : (at + 1) * plan.batch]]


def tune(task: Task, plan: Plan, folder: Path, progress: Progress) -> tuple[dict[str, float], dict[str, float]]:
    """Train, and leave the model in the folder. Returns the held-out losses before and after."""
    network = task.network.to(device())
    learning = {name: weights for name, weights in network.named_parameters() if weights.requires_grad}
    optimiser = torch.optim.AdamW(learning.values(), plan.rate, fused=True)
    checkpoint = folder.with_name(f"{folder.name}.checkpoint")
    folder.parent.mkdir(parents=True, exist_ok=True)
    if checkpoint.exists():
        state = torch.load(checkpoint, device(), weights_only=True)
        if state["plan"] != asdict(plan):
            raise SearchError(f"{checkpoint} is from a run with other options. Repeat those, or delete it.")
        network.load_state_dict(state["weights"], strict=False)
        optimiser.load_state_dict(state["optimiser"])
        first, before = state["step"], state["before"]
    else:
        first, before = 0, _held_out(task, progress)

    due = time.monotonic() + CHECKPOINT_SECONDS
    network.train()
    for step in range(first, plan.steps):
        torch.manual_seed(plan.seed + step)  # dropout too is the same in a resumed run
        share = (step + 0.5) / plan.steps
        optimiser.param_groups[0]["lr"] = plan.rate * min(share / WARM_UP, (1 - share) / (1 - WARM_UP))
        torch.autograd.backward(torch.stack(list(_losses(task, step, held_out=False).values())).sum())
        torch.nn.utils.clip_grad_norm_(learning.values(), 1)
        optimiser.step()
        optimiser.zero_grad()
        if time.monotonic() >= due:
            state = {"plan": asdict(plan), "step": step + 1, "before": before}
            draft = checkpoint.with_suffix(".draft")
            torch.save(state | {"weights": learning, "optimiser": optimiser.state_dict()}, draft)
            draft.replace(checkpoint)
            due = time.monotonic() + CHECKPOINT_SECONDS
        progress("Training", step + 1, plan.steps)

    after = _held_out(task, progress)
    report = {**asdict(plan), "before": before, "after": after}
    task.save(folder)
    (folder / "training.json").write_text(json.dumps(report), encoding="utf-8")
    checkpoint.unlink(missing_ok=True)
    return before, after


def _held_out(task: Task, progress: Progress) -> dict[str, float]:
    task.network.eval()
    batches = []
    with torch.no_grad():
        for number in range(HELD_OUT_BATCHES):
            batches.append(_losses(task, number, held_out=True))
            progress("Measuring the held-out loss", number + 1, HELD_OUT_BATCHES)
    return {name: round(float(np.mean([float(each[name]) for each in batches])), 4) for name in batches[0]}


def _losses(task: Task, number: int, held_out: bool) -> dict[str, torch.Tensor]:
    """In bfloat16 where the hardware computes in it. Emulated, it would be slower than full precision."""
    kind = device().type
    native = torch.cuda.is_bf16_supported(False) if kind == "cuda" else torch.cpu._is_avx512_bf16_supported()
    with torch.autocast(kind, torch.bfloat16, enabled=native):
        return task.losses(number, held_out)
