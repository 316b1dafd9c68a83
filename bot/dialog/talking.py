"""Moves about the conversation itself: help, feedback, small talk and forgetting."""

from bot.dialog.scene import Mistake, Scene
from bot.moves import Move, Verb
from bot.replies import Item, Notice
from bot.sessions.records import Outcome

EXAMPLES = {
    "mobile music": "search; I answer with numbered groups",
    "overview": "everything here, in groups",
    "1 3": "gather groups 1 and 3 and regroup them; also 2-4, the first two, the ipod one",
    "drop 2": "keep all the others",
    "narrow battery": "keep the documents that say so; also since 2004, in COLLECTION",
    "widen": "add similar documents; like 3 finds those near document 3",
    "more groups": "split finer; also fewer groups, 8 groups",
    "show 2": "list group 2's documents; more turns the page",
    "open 5": "read document 5, or the source of citation [5]",
    "who pays?": "ask the current documents a question",
    "why 2": "what sets group 2 apart",
    "about Tony Blair": "what the knowledge graph, or else the documents, say that it is",
    "related": "topics to try next",
    "back": "undo a step; also start over, trail, history, resume 2",
    "save 5": "add to your reading list; also save group 2, saved, unsave 5",
    "brief": "one page to paste; export, export csv and export rdf make a file",
    "search 1984": "search for something that looks like a move",
    "helpful": "rate my last reply; also not helpful",
}
PRIVACY = "Conversations are recorded, and whoever runs this installation can read them. Type forget me to erase yours."


def show_help(scene: Scene, move: Move) -> Outcome:
    items = tuple(Item(example, (meaning,)) for example, meaning in EXAMPLES.items())
    lead = "Type a word or two, pick the groups that look right, and repeat until few documents are left. For example:"
    return Outcome(Notice(lead=(lead,), items=items, notes=(PRIVACY,)))


def feedback(scene: Scene, move: Move) -> Outcome:
    helpful = move.verb is Verb.HELPFUL
    text = "Good, thank you." if helpful else "Sorry, and noted. Other words, more groups or widen may do better."
    return Outcome(Notice(lead=(text,)), helpful=helpful)


def greet(scene: Scene, move: Move) -> Outcome:
    lead = "Hello. Type a word or two about what you are looking for."
    return Outcome(Notice(lead=(lead,), hint="Or type: overview · help"), offer=_standing(scene))


def thank(scene: Scene, move: Move) -> Outcome:
    return Outcome(Notice(lead=("Ready when you are.",)), offer=_standing(scene))


def forget_me(scene: Scene, move: Move) -> Outcome:
    lead = "This erases all your conversations and your reading list, for good."
    return Outcome(
        Notice(lead=(lead,), hint="Type yes to erase them; anything else keeps them."), offer=Move(Verb.ERASE)
    )


def erase(scene: Scene, move: Move) -> Outcome:
    scene.store.erase(scene.user)
    return Outcome(Notice(lead=("Your conversations and your reading list are erased.",)))


def decline(scene: Scene, move: Move) -> Outcome:
    return Outcome(Notice(lead=("Nothing has changed.",)))


def unasked(scene: Scene, move: Move) -> Outcome:
    raise Mistake(move.text or "I had not asked anything. Type some words to search, or help.")


def _standing(scene: Scene) -> Move | None:
    """Small talk leaves an offer open, but never one to erase."""
    return scene.offer if scene.offer and scene.offer.verb is not Verb.ERASE else None
