"""Whenever a writer dies, the stores open, and running it again ends as a clean run does."""

import multiprocessing
import random
import resource
import shutil
import subprocess

import pytest

from tests import faults

KILLS = 6  # for each job


@pytest.fixture(scope="module")
def processes():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["numpy", "scipy.sparse", "scipy.cluster", "sqlalchemy", "pydantic", "alembic"])
    return context


def state(home):
    """All that a user could tell two installations apart by."""
    explorer = home.explorer()
    corpus, counts = explorer.corpus, explorer.corpus.vocabulary.counts.tolist()
    found = [corpus.keys.tolist(), len(corpus.owners), counts, corpus.mentions.entities.tolist()]
    groups = explorer.search("mercury").groups
    return found, groups, home.rows("SELECT message, total FROM turns"), home.rows("SELECT document_key FROM saved")


@pytest.mark.parametrize("job", ["add", "sync", "load", "turn"])
def test_a_killed_job_loses_nothing_and_resumes(empty, articles, inputs, processes, job):
    shutil.copytree(inputs, empty.folder / "inputs")
    if job != "add":
        empty.hold(articles[:40])
    empty.write("documents.jsonl", [each | {"title": ""} if each["id"][-1] == "3" else each for each in articles[4:]])
    home, start = empty.installation.home, shutil.copytree(empty.installation.home, empty.folder / "start")
    confirmed = {each.id for each in empty.documents()} & {each["id"] for each in articles[4:]}

    def run(write, delay):
        shutil.rmtree(home)
        shutil.copytree(start, home)
        counted = processes.Value("i", 0, lock=False)
        process = processes.Process(target=faults.killed, args=(empty.folder, job, write, delay, counted))
        process.start()
        process.join()
        return type(empty)(empty.folder), counted.value, process.exitcode

    clean, writes, status = run(0, 0)
    assert status == 0
    expected, chance, deaths = state(clean), random.Random(job), 0
    for part in range(KILLS):
        struck, _, status = run(1 + int((part + chance.random()) * (writes - 2) / KILLS), chance.uniform(0, 0.004))
        deaths += status == -9
        assert confirmed <= {each.id for each in struck.documents()}
        faults.work(empty.folder, job)
        assert state(struck) == expected
    assert deaths >= KILLS - 1


@pytest.mark.parametrize("room", [3_000, 30_000])
def test_a_disk_that_takes_no_more_is_one_line_and_loses_nothing(library, articles, room):
    more = library.write("more.jsonl", [each | {"text": each["text"] + " Again."} for each in articles])
    library.installation.audiences()

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    run = subprocess.run(library.command("add", more), env=library.environment, preexec_fn=limit, capture_output=True)
    assert (run.returncode, run.stderr.count(b"\n"), b"disk is full" in run.stderr) == (1, 1, True)
    assert len(library.documents()) == 48
    assert library.add(more).added == 48


def test_two_writers_at_once_both_succeed(empty, articles):
    files = [empty.write(f"{half}.jsonl", articles[half::2]) for half in (0, 1)]
    writers = [subprocess.Popen(empty.command("add", file), env=empty.environment) for file in files]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(empty.documents()) == 48
