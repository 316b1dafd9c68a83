"""Prepared models, kept by fingerprint, and the choice of runtime."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from search.digests import digest
from search.encoders.int8 import Int8Encoder
from search.encoders.model import DEFAULT_MODEL, EXPORT_FORMAT, Encoder, EncoderId, Model
from search.errors import SearchError


class ModelCache:
    def __init__(self, folder: Path, announce: Callable[[str], None] = lambda _: None) -> None:
        self._folder = folder / f"models-{EXPORT_FORMAT}"
        self._announce = announce

    def for_indexing(
        self, wanted: str | None, recorded: EncoderId | None, gpus: bool = False
    ) -> tuple[Encoder, EncoderId]:
        """The encoder that may write to a vector column: the one it records, or for a new column the wanted one.

        `gpus` says that other machines with GPUs will do the encoding.
        """
        if recorded is None:
            name = _absolute(wanted or DEFAULT_MODEL)
            model = self._named(name)
            recorded = EncoderId(name, model.fingerprint, "torch" if not model.int8 or gpus or _has_gpu() else "int8")
        return start(self.recorded(recorded), int8=recorded.runtime == "int8"), recorded

    def fingerprint(self, name: str) -> str:
        return self._named(_absolute(name)).fingerprint

    def for_queries(self, recorded: EncoderId) -> Encoder:
        """One short text is quickest in int8 whatever built the index, and its vector is never stored."""
        model = self.recorded(recorded)
        return start(model, int8=model.int8)

    def recorded(self, recorded: EncoderId) -> Model:
        if (self._folder / recorded.fingerprint).is_dir():
            return Model.read(self._folder / recorded.fingerprint)
        model = self._named(recorded.model)
        if model.fingerprint != recorded.fingerprint:
            raise SearchError(
                f"The model {recorded.model} has changed since the index was built. "
                "Restore it, or name it in the encoder setting and run: rescatter sync"
            )
        return model

    def _named(self, name: str) -> Model:
        pointer = self._folder / f"{_version(name):016x}.name"
        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder / "export.lock"):
            if not (pointer.exists() and (self._folder / pointer.read_text() / "model.json").exists()):
                pointer.write_text(self._export(name))
            return Model.read(self._folder / pointer.read_text())

    def _export(self, name: str) -> str:
        size = " (90 MB)" if name == DEFAULT_MODEL else ""
        download = "" if Path(name).is_dir() else f" It comes from huggingface.co{size} unless it is cached."
        self._announce(f"Preparing the encoder {name}, which happens once.{download}")
        draft = self._folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        run = subprocess.run(
            [sys.executable, "-P", "-m", "search.encoders.export", name, str(draft)],
            env=os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1", "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if run.returncode:
            cause = (run.stdout.strip().splitlines() or [f"exit status {run.returncode}"])[-1]
            raise SearchError(
                f"The model {name} could not be loaded ({cause}). Copy a sentence-transformers model folder "
                "to this machine and set RESCATTER_ENCODER to its path."
            )
        fingerprint = Model.read(draft).fingerprint
        if (self._folder / fingerprint).exists():
            shutil.rmtree(draft)
        else:
            draft.rename(self._folder / fingerprint)
        return fingerprint


def start(model: Model, int8: bool, threads: int | None = None) -> Encoder:
    if int8:
        return Int8Encoder(model, threads)
    from search.encoders.full import TorchEncoder

    return TorchEncoder(model)


def _absolute(name: str) -> str:
    path = Path(name).expanduser()
    return str(path.resolve()) if path.is_dir() else name


def _version(name: str) -> int:
    """A folder is a new model whenever a file in it changes; a hub name is looked up once."""
    files = sorted(path for path in Path(name).rglob("*") if path.is_file())
    return digest(name, *(f"{path} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in files))


def _has_gpu() -> bool:
    """Torch takes seconds to import, so it is asked only where NVIDIA's driver is installed."""
    if shutil.which("nvidia-smi") is None:
        return False
    import torch

    return torch.cuda.is_available()
