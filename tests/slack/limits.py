"""Slack's documented limits on a message, and the ways in which one could ping, link or format."""

import json
import re


def length(text):
    return len(text.encode("utf-16-le")) // 2


def faults(message, most_blocks=50):
    blocks = message.get("blocks") or []
    if len(blocks) > most_blocks or length(json.dumps(blocks, ensure_ascii=False)) > 10_000:
        yield "too many or too long blocks"
    ids = [block["block_id"] for block in blocks if "block_id" in block]
    if len(set(ids)) < len(ids):
        yield "a repeated block_id"
    for block in blocks:
        yield from _block(block)
    if message.get("type") != "home":
        text = message.get("text") or ""
        if not 0 < length(text) < 4_000 or re.search(r"[<>]", text):
            yield "fallback text that is missing, long or unescaped"
        literal = ("mrkdwn", "unfurl_links", "unfurl_media")
        if any(message.get(name) is not False for name in literal) or message.get("link_names"):
            yield "markup or unfurling left on"


def _block(block):
    elements = [*block.get("elements", []), *filter(None, [block.get("accessory")])]
    if block["type"] in ("section", "header"):
        yield from _text(block["text"], 3_000 if block["type"] == "section" else 150)
    elif not 0 < len(elements) <= {"actions": 25, "context": 10}[block["type"]]:
        yield f"{len(elements)} elements in {block['type']}"
    ids = [each["action_id"] for each in elements if "action_id" in each]
    if len(set(ids)) < len(ids) or any(len(each) > 255 for each in ids):
        yield "a repeated or long action_id"
    for element in elements:
        yield from _element(element)


def _element(element):
    if element["type"] == "button":
        yield from _text(element["text"], 75)
        if not 0 < len(element.get("value", "-")) <= 2_000 or len(element.get("url", "")) > 3_000:
            yield "a button's value or address"
        if not element.get("url", "http").lower().startswith("http"):
            yield "a link that is not to the web"
    elif element["type"] == "checkboxes":
        if not 0 < len(element["options"]) <= 10:
            yield "too many checkboxes"
        for option in element["options"]:
            yield from _text(option["text"], 75)
    else:
        yield from _text(element, 2_000)


def _text(text, longest):
    if text["type"] != "plain_text" or re.search(r"<[!@#]", text["text"]):
        yield f"live text: {text}"
    if not 0 < length(text["text"]) <= longest:
        yield f"text of {length(text['text'])} characters, against {longest}"
