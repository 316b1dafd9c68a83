"""Set Rescatter up in .venv, then run it. It needs only Python 3.11 or later.

python3 run.py demo     any rescatter command
python3 run.py test     the tests; further arguments go to pytest
"""

import hashlib
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
CONSTRAINTS = ROOT / "constraints.txt"
CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"

DOWNLOADS = """Setting up in .venv, which takes a few minutes and about 2.5 GB of disk. This downloads:
  - PyTorch's CPU build (about 200 MB) and the other packages pinned in constraints.txt (about 500 MB);
  - on first use, the model all-MiniLM-L6-v2 (90 MB) from huggingface.co. If that cannot be reached, copy any
    sentence-transformers model folder to this machine and set RESCATTER_ENCODER to its path."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def install(*arguments: str, silent: bool = False) -> bool:
    """Standard input and output are left to the command that follows, which may be reading and writing JSON."""
    command = [str(BIN / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *arguments]
    output = subprocess.DEVNULL if silent else sys.stderr
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output).returncode == 0


def install_cpu_torch() -> None:
    """On Linux, PyPI's torch brings gigabytes of CUDA libraries. Elsewhere it is a CPU build already."""
    version = re.findall(r"^torch==([\d.]+)", CONSTRAINTS.read_text(), re.MULTILINE)[0]
    sources: tuple[list[str], ...] = ([], ["--index-url", CPU_TORCH_INDEX, "--retries", "1", "--timeout", "20"])
    if not any(install("--no-deps", f"torch=={version}+cpu", *source, silent=True) for source in sources):
        say("PyTorch's CPU build cannot be had here, so the standard one (about 3 GB) comes instead.")


def set_up(extras: str) -> None:
    wanted = hashlib.sha256(CONSTRAINTS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / f"installed{extras}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    say(DOWNLOADS)
    if not any(BIN.glob("pip*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    if sys.platform == "linux":
        install_cpu_torch()
    if not install("--constraint", str(CONSTRAINTS), "--editable", f"{ROOT}{extras}"):
        sys.exit("The packages could not be installed. Put right what pip reports above, then run this again.")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python meets first
        sys.exit("Rescatter needs Python 3.11 or later. Run this script with one.")
    testing = arguments[:1] == ["test"]
    set_up("[dev]" if testing else "")
    command = [str(BIN / "pytest"), *arguments[1:]] if testing else [str(BIN / "rescatter"), *arguments]
    if testing:
        os.chdir(ROOT)
    if os.name == "nt":
        sys.exit(subprocess.run(command).returncode)
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
