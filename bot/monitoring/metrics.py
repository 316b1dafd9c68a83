"""Prometheus metrics, counted from the log's records so that nothing else need know of them."""

import logging

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest

from bot.monitoring.logs import TurnFacts
from bot.outages import store_away

SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15)


class Metrics(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.INFO)
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._turns = Counter("rescatter_turns", "Recorded turns", ["surface", "move", "reply"], registry=registry)
        self._times = Histogram(
            "rescatter_turn_seconds", "Message to stored reply", ["move"], registry=registry, buckets=SECONDS
        )
        self._stages = Histogram(
            "rescatter_stage_seconds", "A stage of a turn", ["stage"], registry=registry, buckets=SECONDS
        )
        self._errors = Counter("rescatter_errors", "Logged failures", ["cause"], registry=registry)
        for cause in ("database", "index", "other"):  # so that the first failure shows as an increase
            self._errors.labels(cause)

    def emit(self, record: logging.LogRecord) -> None:
        facts: TurnFacts | None = getattr(record, "turn", None)
        if facts:
            self._turns.labels(facts.surface, facts.move, facts.reply).inc()
            self._times.labels(facts.move).observe(facts.seconds)
            for stage, milliseconds in facts.stages.items():
                self._stages.labels(stage).observe(milliseconds / 1000)
        elif record.levelno >= logging.WARNING:
            error = record.exc_info[1] if record.exc_info else None
            self._errors.labels((error and store_away(error)) or "other").inc()

    def text(self) -> bytes:
        return generate_latest(self._registry)
