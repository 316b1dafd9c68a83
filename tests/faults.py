"""Run a job in a process that is killed at a chosen write, or whose disk takes no more."""

import os
import signal
import sys
import threading

WRITES = {
    "lancedb/table.py": {"add", "delete", "optimize", "create_index", "restore"},
    "lancedb/db.py": {"create_table", "drop_table"},
    "sqlalchemy/engine/default.py": {"do_execute", "do_commit"},
    "pathlib.py": {"replace", "rename", "write_text", "mkdir"},
}
NAMES = set().union(*WRITES.values())


def work(folder, job):
    from bot.installation import Installation
    from bot.sessions.records import Address
    from bot.settings import Settings
    from kg import build

    home = Installation.open(Settings(home=folder / "home"))
    if job == "turn":
        for number, message in enumerate(("mercury", "1", "save 1")):
            home.dialog().answer(Address("owner", "terminal"), message, None, delivery=str(number))
        return
    if job == "load":
        build.load([folder / "inputs"], home.graph_folder)
    with home.indexer() as indexer:
        if job == "load":
            indexer.relink()
        elif job == "add":
            indexer.add([folder / "documents.jsonl"], "documents")
        else:
            indexer.sync("documents")
            indexer.clean()


def killed(folder, job, write, delay, counted):
    """Die so many seconds into that write. `counted` is told how many there were."""
    from search.indexing import drafts, updating

    drafts.CHECKPOINT_SECONDS, updating.BATCH_CHARACTERS = 0, 5_000

    def watch(frame, event, _):
        code = frame.f_code
        if code.co_name in NAMES and any(code.co_filename.endswith(f) and code.co_name in WRITES[f] for f in WRITES):
            counted.value += 1
            if counted.value == write:
                threading.Timer(delay, os.kill, (os.getpid(), signal.SIGKILL)).start()

    import bot.dialog.manager  # noqa: F401 - imports are slow under a trace

    sys.settrace(watch)
    work(folder, job)
