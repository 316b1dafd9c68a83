"""The review page: its layout, and what each of its controls does. Every handler first checks for the owner's key."""

import datetime
from typing import Any, cast

import gradio as gr

from bot.dialog.manager import DialogManager
from bot.errors import BotError
from bot.rendering.sources import Sources
from bot.review.reruns import rerun_flagged, rerun_session
from bot.review.rules import Rulebook
from bot.review.statistics import overview
from bot.review.transcripts import Feedback, Selection, Transcripts
from bot.web.markup import DIRECT, fields, panel, render
from bot.web.replays import Replays

SESSIONS_A_PAGE = 20
COUNTED = {"Latest 2,000 turns": 2_000, "Latest 20,000 turns": 20_000, "All turns": None}
ANY = "any"


class Review:
    def __init__(self, dialog: DialogManager) -> None:
        self._dialog, self._transcripts = dialog, Transcripts(dialog)
        self._rules = Rulebook(dialog.store.database)
        self._replays = Replays(dialog, self._transcripts, self._rules)

    def blocks(self) -> gr.Blocks:
        page = gr.Blocks(title="Rescatter review", analytics_enabled=False, fill_width=True)
        with page:
            gr.HTML(render("review", "top"), elem_id="top", apply_default_css=False)
            with gr.Row(elem_id="filters"):
                small: dict[str, Any] = {"min_width": 120}
                words, user = (gr.Textbox(label=name, max_lines=1, **small) for name in ("Words", "User"))
                since, until = (
                    gr.Textbox(label=name, placeholder="YYYY-MM-DD", max_lines=1, **small) for name in ("From", "To")
                )
                surface = gr.Dropdown([ANY, "slack", "web", "terminal"], label="Surface", **small)
                feedback = gr.Dropdown([ANY, "helpful", "not helpful", "flagged"], label="Feedback", **small)
                counted = gr.Dropdown(list(COUNTED), label="Count", min_width=190)
            with gr.Tab("Overview"):
                charts = panel("charts")
            with gr.Tab("Sessions"), gr.Row():
                with gr.Column(scale=1, min_width=280):
                    listing = panel("sessions")
                with gr.Column(scale=3, min_width=300):
                    replay = panel("replay")
            with gr.Tab("Corrections"):
                corrections = panel("corrections")
            filters = [user, surface, since, until, words, feedback]
            typed = (event for box in (words, user, since, until) for event in (box.submit, box.blur))
            changes = [page.load, *typed, surface.change, feedback.change, counted.change]
            gr.on(changes, self._filter, [counted, *filters], [charts, listing], trigger_mode="always_last", **DIRECT)
            page.load(self._corrections, None, corrections, **DIRECT)
            listing.submit(self._pick, filters, [listing, replay], **DIRECT)
            replay.submit(self._work, None, replay, **DIRECT).then(self._corrections, None, corrections, **DIRECT)
            corrections.submit(self._correct, None, corrections, **DIRECT)
        return page

    def _filter(self, request: gr.Request, counted: str, *filters: str) -> tuple[str, str]:
        _require_owner(request)
        selection = _selection(*filters)
        figures = overview(self._dialog.store.database, selection, COUNTED[counted])
        return render("review", "charts", figures), self._listing(selection, 0)

    def _pick(self, request: gr.Request, event: gr.EventData, *filters: str) -> tuple[Any, Any]:
        _require_owner(request)
        form = fields(event)
        if "skip" in form:
            return self._listing(_selection(*filters), int(form["skip"])), gr.skip()
        return gr.skip(), self._replays.page(int(form["session"]), 0)

    def _work(self, request: gr.Request, event: gr.EventData) -> str:
        _require_owner(request)
        form = fields(event)
        session = int(form["session"])
        if "rerun" in form:
            return render("review", "comparisons", rerun_session(self._dialog, session), session)
        try:
            self._replays.act(form)
        except BotError as error:
            raise gr.Error(str(error), print_exception=False) from error
        return self._replays.page(session, int(form.get("after", 0)))

    def _corrections(self, request: gr.Request) -> str:
        _require_owner(request)
        rules = self._rules.all()
        sources = Sources(self._dialog.explorer(None).corpus, [rule.quote for rule in rules])
        return render("review", "corrections", rules, sources)

    def _correct(self, request: gr.Request, event: gr.EventData) -> str:
        _require_owner(request)
        form = fields(event)
        if "undo" in form:
            self._rules.undo(form["undo"])
        compared = render("review", "comparisons", rerun_flagged(self._dialog), None) if "rerun" in form else ""
        return self._corrections(request) + compared

    def _listing(self, selection: Selection, skip: int) -> str:
        found = self._transcripts.sessions(selection, SESSIONS_A_PAGE + 1, skip)
        return render("review", "sessions", found, skip, SESSIONS_A_PAGE)


def _require_owner(request: gr.Request) -> None:
    if not request.state.visitor.owner:
        raise gr.Error("Use the link that rescatter web prints.", print_exception=False)


def _selection(user: str, surface: str, since: str, until: str, words: str, feedback: str) -> Selection:
    try:
        first, last = (datetime.date.fromisoformat(day.strip()) if day else None for day in (since, until))
    except ValueError as error:
        raise gr.Error("Write dates as YYYY-MM-DD.", print_exception=False) from error
    rating = None if feedback == ANY else cast(Feedback, feedback)
    return Selection((user or "").strip(), None if surface == ANY else surface, first, last, words, rating)
