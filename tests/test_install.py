"""The wheel works away from the checkout."""

import json
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def test_the_wheel_holds_all_that_a_conversation_needs(library, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    # -S leaves out the link to the checkout, so the wheel's files are the only copy on the path.
    environment = library.environment | {"PYTHONPATH": f"{tmp_path / 'site'}:{sysconfig.get_path('purelib')}"}
    (tmp_path / "terms.nt").write_text('<http://example.org/a> <http://www.w3.org/2000/01/rdf-schema#label> "tuna" .\n')
    program = [sys.executable, "-S", "-c", "from bot.cli import main; main()"]
    options = {"env": environment, "cwd": tmp_path, "check": True, "text": True, "stdout": subprocess.PIPE}
    subprocess.run([*program, "kg", "load", "terms.nt"], **options)
    run = subprocess.run([*program, "chat", "--json"], input="mercury\n", **options)
    assert json.loads(run.stdout)["total"] == 36
