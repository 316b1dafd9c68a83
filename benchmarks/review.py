"""The review page in Chromium, with 1,000 and with 100,000 turns stored."""

from pathlib import Path
from statistics import median

import typer
from sqlalchemy import func, insert, select

from benchmarks.homes import opened
from benchmarks.surfaces import browsed, paint
from bot.sessions.records import Address
from bot.sessions.tables import sessions, turns


def main(home: Path, queries: list[str]) -> None:
    """Real sessions of ten turns, and then copies of their turns."""
    installation = opened(home)
    dialog, database = installation.dialog(), installation.database
    for query in queries:
        for message in (query, "1 2", "why 1", "show 1", "open 1", "save", "back", "helpful", "zxqv", "trail"):
            dialog.answer(Address(query, "web"), message, None)
    real = [row._asdict() for row in database.rows(select(turns))]
    session = database.rows(select(sessions))[0]._asdict()
    for size in (1_000, 100_000):
        with database.writing() as connection:
            for at in range(connection.scalar(select(func.count()).select_from(turns)) or 0, size, 10):
                connection.execute(insert(sessions), session | {"id": at, "user_id": f"user {at}"})
                own = [
                    {"id": n + 1, "token": str(n), "session_id": at, "search_id": str(at)} for n in range(at, at + 10)
                ]
                connection.execute(insert(turns), [real[(each["id"] - 1) % len(real)] | each for each in own])
        with browsed(installation) as (page, (_, address)):
            times = []
            for _ in range(5):
                page.goto(address)
                page.wait_for_selector(".chart")
                loaded = page.evaluate("performance.now()")
                page.get_by_role("tab", name="Sessions").click()
                page.get_by_label("Words", exact=True).focus()
                with page.expect_response("**/run/predict") as answer:
                    page.keyboard.type(f"{queries[0]}\n")
                answer.value.finished()
                times.append((loaded, answer.value.request.timing["responseEnd"], paint(page, ".session", "#replay")))
        print(
            "{:7,} turns: overview {:.0f}, filter {:.0f}, replay {:.0f} ms".format(
                size, *map(median, zip(*times, strict=True))
            )
        )


if __name__ == "__main__":
    typer.run(main)
