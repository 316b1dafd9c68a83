"""A stand-in for Slack on loopback: its Web API, its signed requests and its Socket Mode."""

import http.client
import json
import queue
import threading
import time
import uuid
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from slack_sdk.signature import SignatureVerifier
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from bot.slack.manifest import SCOPES
from tests.slack import limits

TEAM, BOT, SECRET, BOT_TOKEN, APP_TOKEN = "T1", "UBOT", "secret", "xoxb-test", "xapp-test"
NEEDS = {
    "chat": "chat:write",
    "conversations": "channels:read",
    "files": "files:write",
    "users": "users:read",
}


class Api(BaseHTTPRequestHandler):
    def do_POST(self):
        address = urlsplit(self.path)
        data = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        kind, _, name = address.path[1:].partition("/")
        if kind == "upload":
            arguments = {"content": data.decode(), "id": name}
        elif "json" in self.headers.get("Content-Type", ""):
            arguments = json.loads(data or "{}")
        else:
            arguments = dict(parse_qsl(f"{address.query}&{data.decode()}"))
        workspace = self.server.workspace
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        status, headers, body = workspace.handle(name if kind == "api" else kind, arguments | {"path": name}, token)
        if status:
            self.send_response(status)
            for header in (headers | {"x-oauth-scopes": ",".join(workspace.scopes)}).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Listener(ThreadingHTTPServer):
    request_queue_size = 200


class Workspace:
    """`faults[method]` lists what the next calls suffer: 429, 500, "drop" (done, but unanswered) or an error code."""

    def __init__(self, members=("UADA", "UBOB")):
        self.people = {name: {"team_id": TEAM, "real_name": name[1:].title()} for name in (BOT, *members)}
        self.people |= {"UGUEST": {"team_id": TEAM, "is_restricted": True}, "UOUT": {"team_id": "T2"}}
        self.channels = {
            "CTEAM": {"members": [BOT, *members]},
            "CGUESTS": {"members": [BOT, *members, "UGUEST"]},
            "CCONNECT": {"members": [BOT, *members], "is_ext_shared": True},
        }
        self.scopes, self.faults, self.retry_after = list(SCOPES), defaultdict(list), 1
        self.posts, self.calls, self.violations, self.port = [], [], [], None
        self._unread, self._files, self._limited = queue.Queue(), {}, {}
        self._acks, self._socket, self._connected = {}, None, threading.Event()
        self._lock, self._clock = threading.Lock(), 0
        self._api = Listener(("127.0.0.1", 0), Api)
        self._api.workspace = self
        self._sockets = serve(self._talk, "127.0.0.1", 0)
        threading.Thread(target=self._api.serve_forever, args=[0.01], daemon=True).start()
        threading.Thread(target=self._sockets.serve_forever, daemon=True).start()
        self.base = f"http://127.0.0.1:{self._api.server_port}"
        self.environment = {
            "SLACK_API_URL": f"{self.base}/api/",
            "SLACK_BOT_TOKEN": BOT_TOKEN,
            "SLACK_APP_TOKEN": APP_TOKEN,
            "SLACK_SIGNING_SECRET": SECRET,
        }

    def close(self):
        self._api.shutdown()
        self._api.server_close()
        self._sockets.shutdown()

    def stamp(self):
        with self._lock:
            self._clock = max(self._clock + 1, time.time_ns() // 1_000)
            return f"{self._clock / 1e6:.6f}"

    def next_post(self, seconds=60):
        return self._unread.get(timeout=seconds)

    def deliver(self, kind, payload, secret=SECRET, port=None):
        """Over HTTP if the app has a port, or else over the socket. Returns the acknowledgement's status."""
        if port := port or self.port:
            forms = {"slash_commands": payload, "interactive": {"payload": json.dumps(payload)}}
            body, now = urlencode(forms[kind]) if kind in forms else json.dumps(payload), str(int(time.time()))
            headers = {
                "Content-Type": "application/x-www-form-urlencoded" if kind in forms else "application/json",
                "X-Slack-Request-Timestamp": now,
                "X-Slack-Signature": SignatureVerifier(secret).generate_signature(timestamp=now, body=body),
            }
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
            connection.request("POST", "/slack/events", body, headers)
            with connection.getresponse() as response:
                self.acknowledgement = response.read().decode()
            connection.close()
            return response.status
        envelope = uuid.uuid4().hex
        self._acks[envelope] = threading.Event()
        assert self._connected.wait(60)
        self._socket.send(json.dumps({"envelope_id": envelope, "type": kind, "payload": payload}))
        return 200 if self._acks[envelope].wait(30) else 0

    def handle(self, method, arguments, token):
        with self._lock:
            self.calls.append(method)
            fault = self.faults[method].pop(0) if self.faults[method] else None
            since, until = self._limited.get(method, (0, 0))
            if since < time.monotonic() < until:
                self.violations.append(f"{method} was called before Retry-After had passed")
            if fault == 429:  # calls that are on their way already are no violation
                self._limited[method] = (time.monotonic() + 0.5, time.monotonic() + self.retry_after)
        if fault == 429:
            return 429, {"Retry-After": str(self.retry_after)}, {"ok": False, "error": "ratelimited"}
        if fault == 500:
            return 500, {}, "<html>Something went wrong</html>"
        if method not in ("respond", "upload") and token != (APP_TOKEN if method.startswith("apps") else BOT_TOKEN):
            fault = "invalid_auth"
        if NEEDS.get(method.partition(".")[0], self.scopes[0]) not in self.scopes:
            fault = "missing_scope"
        result = fault if fault not in (None, "drop") else getattr(self, "_" + method.replace(".", "_"))(arguments)
        if isinstance(result, str):
            return 404 if method == "respond" else 200, {}, {"ok": False, "error": result}
        return 0 if fault == "drop" else 200, {}, {"ok": True, **result}

    def _talk(self, socket):
        self._socket = socket
        socket.send(json.dumps({"type": "hello"}))
        self._connected.set()
        with suppress(ConnectionClosed):
            for message in socket:
                self._acks[json.loads(message)["envelope_id"]].set()

    def _show(self, kind, message, **where):
        if kind != "file" and (found := list(limits.faults(message, 100 if kind == "home" else 50))):
            self.violations += found
            return "invalid_blocks"
        post = {"thread_ts": None, **message, **where, "kind": kind, "ts": self.stamp()}
        self.posts.append(post)
        self._unread.put(post)
        return {"ts": post["ts"], "channel": post.get("channel")}

    def _auth_test(self, _):
        return {"team": "Test", "team_id": TEAM, "user_id": BOT, "bot_id": "B1"}

    def _apps_connections_open(self, _):
        self._connected.clear()
        return {"url": f"ws://127.0.0.1:{self._sockets.socket.getsockname()[1]}/link"}

    def _users_info(self, call):
        return {"user": {"id": call["user"], **self.people[call["user"]]}}

    def _users_list(self, call):
        return self._page([{"id": name, **person} for name, person in self.people.items()], call)

    def _conversations_info(self, call):
        return {"channel": self.channels[call["channel"]]} if call["channel"] in self.channels else "channel_not_found"

    def _conversations_members(self, call):
        return self._page(self.channels[call["channel"]]["members"], call)

    def _page(self, members, call):
        """Slack may give fewer than were asked for."""
        start, size = int(call.get("cursor") or 0), max(3, len(members) // 2)
        cursor = str(start + size) if start + size < len(members) else ""
        return {"members": members[start : start + size], "response_metadata": {"next_cursor": cursor}}

    def _chat_postMessage(self, call):
        return self._show("message", call, channel=call["channel"].replace("U", "D", call["channel"][0] == "U"))

    def _chat_postEphemeral(self, call):
        return self._show("ephemeral", call)

    def _respond(self, call):
        return self._show(call["response_type"], call, channel=call["path"].partition("/")[0])

    def _views_publish(self, call):
        return self._show("home", call["view"], user=call["user_id"])

    def _files_getUploadURLExternal(self, call):
        self._files[name := uuid.uuid4().hex] = {"name": call["filename"]}
        return {"file_id": name, "upload_url": f"{self.base}/upload/{name}"}

    def _upload(self, call):
        self._files[call["id"]]["content"] = call["content"]
        return {}

    def _files_completeUploadExternal(self, call):
        (file,) = json.loads(call["files"])
        if call["channel_id"][0] not in "CD":
            return "invalid_channel"
        self._show("file", self._files[file["id"]], channel=call["channel_id"], thread_ts=call.get("thread_ts"))
        return {"files": [file]}
