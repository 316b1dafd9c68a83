"""Someone in the stand-in workspace. Each action returns what Slack would deliver; `does` delivers it."""

import json
import uuid

from tests.slack.workspace import BOT, TEAM


def words(post):
    """All that a post shows."""
    return json.dumps(post, ensure_ascii=False)


def elements(post):
    return [each for block in post["blocks"] for each in (*block.get("elements", ()), block.get("accessory")) if each]


class Person:
    def __init__(self, workspace, name):
        self.workspace, self.name, self.direct = workspace, name, "D" + name[1:]

    def event(self, **event):
        body = {"type": "event_callback", "team_id": TEAM, "event_id": uuid.uuid4().hex}
        return "events_api", body | {"event": {"user": self.name, **event}}

    def message(self, text, channel=None, thread=None, **more):
        where = {"channel": channel or self.direct, "channel_type": "channel" if channel else "im"}
        fields = {"type": "message", "ts": self.workspace.stamp(), **({"thread_ts": thread} if thread else {})}
        return self.event(text=text, **(fields | where | more))

    def mention(self, text, channel="CTEAM", thread=None):
        """It arrives twice."""
        message = self.message(f"<@{BOT}> {text}", channel, thread)
        event = {name: value for name, value in message[1]["event"].items() if name != "channel_type"}
        return self.event(**event | {"type": "app_mention"}), message

    def command(self, text, channel="CTEAM"):
        own = {"user_id": self.name, "team_id": TEAM, "channel_id": channel, "trigger_id": uuid.uuid4().hex}
        return "slash_commands", own | {"command": "/rescatter", "text": text, "response_url": self._url(channel)}

    def click(self, post, label, ticked=(), nth=0):
        button = [each for each in elements(post) if each["type"] == "button" and each["text"]["text"] == label][nth]
        boxes = {
            each["action_id"]: {"selected_options": [o for o in each["options"] if int(o["value"]) in ticked]}
            for each in elements(post)
            if each["type"] == "checkboxes"
        }
        body = {
            "type": "block_actions",
            "team": {"id": TEAM},
            "user": {"id": self.name},
            "state": {"values": {"groups": boxes}},
            "actions": [button | {"action_ts": self.workspace.stamp()}],
            "container": {"type": "view"},
        }
        if post["kind"] != "home":
            thread = {"thread_ts": post["thread_ts"]} if post["thread_ts"] else {}
            body["container"] = {"type": "message", "is_ephemeral": post["kind"] == "ephemeral", **thread}
            body |= {"channel": {"id": post["channel"]}, "response_url": self._url(post["channel"])}
        return "interactive", body

    def sends(self, *deliveries):
        for delivery in deliveries:
            assert self.workspace.deliver(*delivery) == 200

    def does(self, *deliveries):
        """Returns the next thing that the bot posts."""
        self.sends(*deliveries)
        return self.workspace.next_post()

    def says(self, *arguments, **options):
        return self.does(self.message(*arguments, **options))

    def asks(self, *arguments, **options):
        return self.does(*self.mention(*arguments, **options))

    def clicks(self, *arguments, **options):
        return self.does(self.click(*arguments, **options))

    def opens_home(self):
        return self.does(self.event(type="app_home_opened", tab="home", event_ts=self.workspace.stamp()))

    def _url(self, channel):
        return f"{self.workspace.base}/respond/{channel}/{uuid.uuid4().hex}"
