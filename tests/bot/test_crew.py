import threading
from concurrent.futures import ThreadPoolExecutor

from bot.dialog.crew import Crew
from bot.dialog.manager import TYPED, Request
from bot.sessions.records import Address
from bot.worker import Worker


def request(user, message):
    return Request(Address(user, "test"), message, None, None, TYPED, hasty=False)


def test_a_slow_turn_holds_up_no_other():
    release = threading.Event()
    crew = Crew(lambda job: job(), tuple)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(crew, [lambda: release.wait(60), release.set])) == [True, None]


def test_a_crowd_is_shared_with_a_worker_and_outlives_its_death(library):
    dialog, worker, used = library.installation.dialog(), Worker(library.installation), []
    assert worker(request("ada", "mercury")).reply == dialog.play(request("bob", "mercury")).reply

    def dying(job):
        used.append(job)
        played = worker(job)
        if len(used) == 2:  # after the turn is stored, and before the server hears of it
            worker._process.kill()
            worker._process.wait()
            return worker(job)
        return played

    with ThreadPoolExecutor(8) as pool:
        played = list(pool.map(Crew(dialog.play, lambda: [dying]), [request(str(n), "mercury") for n in range(24)]))
    assert ({each.reply.total for each in played}, len(used)) == ({36}, 2)
    assert library.rows("SELECT count(*) FROM turns") == [(26,)]
