"""The chat page. It keeps nothing itself: each request is answered from the SQL session of whoever sent it."""

import re
from typing import Any

import gradio as gr
from fastapi import Request, Response

from bot.access import Asker, Audiences
from bot.dialog.manager import LONGEST_MESSAGE, TYPED, Allowed, Answer, Click, DialogManager
from bot.moves import Move, Verb
from bot.rendering.sheets import file_name, sheet_bytes
from bot.rendering.sources import Sources
from bot.replies import Label, Sheet
from bot.sessions.records import Address, Recorded
from bot.web.gate import Visitor
from bot.web.maps import chart
from bot.web.markup import DIRECT, fields, panel, render

SURFACE = "web"
BOARDS = ("groups", "documents", "related")  # replies that stay on show while documents are read and hints given
EARLIER_TURNS = 12

Updates = dict[gr.components.Component, Any]


class Chat:
    def __init__(self, dialog: DialogManager, audiences: Audiences) -> None:
        self._dialog, self._audiences = dialog, audiences

    def blocks(self) -> gr.Blocks:
        page = gr.Blocks(title="Rescatter", analytics_enabled=False, fill_width=True)
        with page:
            self._top = panel("top")
            with gr.Row(elem_id="asking"):
                box = gr.Textbox(
                    label="Message",
                    placeholder="A word or two, a group's number, or help",
                    container=False,
                    autofocus=True,
                    max_lines=1,
                    max_length=LONGEST_MESSAGE + 1,
                )
                send = gr.Button("Send", variant="primary", scale=0, min_width=80)
            with gr.Row(elem_id="desk"):
                with gr.Column(scale=3, min_width=300):
                    self._note, self._board, self._earlier = panel("note"), panel("board"), panel("earlier")
                with gr.Column(scale=2, min_width=300, elem_id="side"):
                    self._pane, self._map = panel("pane"), panel("map")
            panels = [self._top, self._note, self._board, self._pane]
            events = [
                page.load(self._load, None, panels, **DIRECT),
                gr.on([box.submit, send.click], self._type, box, panels, trigger_mode="multiple", **DIRECT),
                gr.on([each.submit for each in (*panels, self._map)], self._click, None, panels, **DIRECT),
            ]
            gr.on([box.submit, send.click], None, None, box, js="() => ''")
            for event in events:
                event.then(self._follow, None, [self._map, self._earlier], trigger_mode="always_last", **DIRECT)
        return page

    def download(self, token: str, request: Request) -> Response:
        address, allowed = self._asker(request.state.visitor)
        turn = self._dialog.store.turn(token)
        if turn is None or turn.address != address or not isinstance(turn.reply, Sheet):
            return Response("Not found", 404)
        content = sheet_bytes(turn.reply, self._again(turn, allowed).sources)
        disposition = {"Content-Disposition": f'attachment; filename="{file_name(turn.reply)}"'}
        return Response(content, headers=disposition, media_type="text/plain")

    def _load(self, request: gr.Request) -> Updates:
        address, allowed = self._asker(request.state.visitor)
        store = self._dialog.store
        updates: Updates = {self._top: render("chat", "top", request.state.visitor)}
        if not (board := store.latest(address, 1, BOARDS)):
            updates[self._board] = self._welcome(allowed)
        for turn in (*board, *store.latest(address, 1)):
            updates |= self._showing(self._again(turn, allowed), fresh=False)
        return updates

    def _type(self, message: str, request: gr.Request) -> Updates:
        return self._answer(request, message, TYPED) if message and message.strip() else {self._top: gr.skip()}

    def _click(self, request: gr.Request, event: gr.EventData) -> Updates:
        form = fields(event)
        say, turn = form.get("say", ""), form.get("turn") or None
        if place := re.fullmatch(r"(\d{1,19}) (\d{1,9})", form.get("read", "")):
            key = min(int(place[1]), 2**63 - 1)
            return self._answer(request, "open", Click(turn, move=Move(Verb.READ, (key, int(place[2])))))
        if starter := form.get("search"):
            return self._answer(request, starter, Click(move=Move(Verb.SEARCH, text=starter)))
        if say in ("gather", "show") and form.get("ticked"):
            say = f"{say} {form['ticked']}"
        hint = Move(Verb.HINT, text="Tick one or more groups first.") if say == "gather" else None
        return self._answer(request, say, Click(turn, move=hint))

    def _follow(self, request: gr.Request) -> tuple[str, str]:
        """What can wait until the reply is on show."""
        address, allowed = self._asker(request.state.visitor)
        scene, turns = self._dialog.scene(address, allowed), self._dialog.store.latest(address, EARLIER_TURNS)
        leads = Sources(scene.explorer.corpus, [turn.reply.lead for turn in turns])
        drawn = render("chat", "map", chart(scene), turns[0].token) if turns else ""
        return drawn, render("chat", "earlier", turns[::-1], leads)

    def _answer(self, request: gr.Request, message: str, click: Click) -> Updates:
        address, allowed = self._asker(request.state.visitor)
        answer = self._dialog.answer(address, message, allowed, click=click)
        updates = self._showing(answer, fresh=True)
        if answer.turn is None and not self._dialog.store.latest(address, 1):  # all has been forgotten
            updates |= {self._board: self._welcome(allowed), self._pane: ""}
        return updates

    def _showing(self, answer: Answer, fresh: bool) -> Updates:
        html = render("chat", "turn", answer, fresh)
        if answer.reply.type in BOARDS:
            return {self._board: html, self._note: "", self._pane: ""}
        return {self._pane: html, self._note: ""} if answer.reply.type == "document" else {self._note: html}

    def _welcome(self, allowed: Allowed) -> str:
        explorer = self._dialog.explorer(allowed)
        labels = [Label((phrase,), 0) for phrase in explorer.starters()]
        starters = list(map(Sources(explorer.corpus, labels).label, labels))
        return render("chat", "welcome", len(explorer.corpus), explorer.corpus.names, starters, allowed is None)

    def _again(self, turn: Recorded, allowed: Allowed) -> Answer:
        return Answer(turn.reply, Sources(self._dialog.explorer(allowed).corpus, turn.reply), turn)

    def _asker(self, visitor: Visitor) -> tuple[Address, Allowed]:
        assert visitor.user, "the gate lets nobody else through"
        allowed = self._audiences.allowed(Asker(visitor.login, member=True)) if visitor.login else None
        return Address(visitor.user, SURFACE), allowed
