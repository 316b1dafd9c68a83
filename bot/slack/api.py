"""Calls to Slack's Web API, and what their failures mean."""

import time
from collections.abc import Callable
from http.client import HTTPException
from typing import Any

from slack_sdk import WebClient, WebhookClient
from slack_sdk.errors import SlackApiError, SlackRequestError

from bot.errors import BotError
from bot.slack.manifest import SCOPES

TIMEOUT_SECONDS = 15
# Slack reports these with status 200, though trying again may work. A token can be put right while replies wait.
_PASSING = frozenset(
    {"internal_error", "fatal_error", "service_unavailable", "request_timeout", "team_added_to_org"}
    | {"invalid_auth", "token_revoked", "token_expired", "account_inactive"}
)


class Unavailable(Exception):
    """The call may work later: in so many seconds, if Slack has said."""

    def __init__(self, cause: str, seconds: float | None = None) -> None:
        super().__init__(cause)
        self.seconds = seconds


class Refused(Exception):
    """The same call would fail again. The text is Slack's error code."""


class Slack:
    """It never sleeps or retries: the inbox does, which frees the worker and survives a restart."""

    def __init__(self, token: str, base_url: str) -> None:
        self.client = WebClient(token, base_url, TIMEOUT_SECONDS, retry_handlers=[])
        self._resumes: dict[str, float] = {}
        identity = self.check("SLACK_BOT_TOKEN", lambda: self.client.auth_test())
        if "bot_id" not in identity.data and not token.startswith("xoxb-"):
            raise BotError("SLACK_BOT_TOKEN is not a bot token. Copy the one that starts with xoxb- from Install App.")
        granted = {name.lower(): value for name, value in identity.headers.items()}.get("x-oauth-scopes")
        have = SCOPES.keys() if granted is None else {scope.strip() for scope in granted.split(",")}
        if missing := [f"{scope} (for {use})" for scope, use in SCOPES.items() if scope not in have]:
            raise BotError(f"The app lacks the scopes {', '.join(missing)}. Add them, and install it again.")
        self.team: str = identity["team_id"]
        self.workspace: str = identity.get("team") or self.team
        self.bot_user: str = identity["user_id"]

    def user_id(self, member: str) -> str:
        """What sessions call a member."""
        return f"slack:{self.team}:{member}"

    def check(self, variable: str, call: Callable[[], Any]) -> Any:
        """Try a token at start-up."""
        try:
            return call()
        except SlackApiError as error:
            code = _code(error)
            needed = f", which needs {error.response['needed']}" if code == "missing_scope" else ""
            raise BotError(f"Slack refused {variable} ({code}{needed}). Copy it again from the app's page.") from error
        except (OSError, HTTPException) as error:
            raise BotError(
                f"Slack cannot be reached at {self.client.base_url} ({error}). Check the network."
            ) from error

    def call(self, method: str, **arguments: Any) -> Any:
        """`method` is the client's. One that was rate-limited is not called again before Slack allows."""
        if (wait := self._resumes.get(method, 0) - time.monotonic()) > 0:
            raise Unavailable(f"{method} is rate-limited", wait)
        try:
            return getattr(self.client, method)(**arguments)
        except SlackApiError as error:
            status = getattr(error.response, "status_code", 500)  # where the body is no JSON, this is a dictionary
            headers = getattr(error.response, "headers", None) or error.response.get("headers") or {}
            failure = _failure(_code(error), status, headers)
            if isinstance(failure, Unavailable) and failure.seconds:
                self._resumes[method] = time.monotonic() + failure.seconds
            raise failure from None
        except (OSError, HTTPException, SlackRequestError) as error:
            raise Unavailable(f"{method}: {type(error).__name__}") from None

    def respond(self, url: str, message: dict[str, Any]) -> None:
        """Answer a command, for its sender alone."""
        body = message | {"response_type": "ephemeral", "replace_original": False}
        try:
            response = WebhookClient(url, TIMEOUT_SECONDS, retry_handlers=[]).send_dict(body)
        except (OSError, HTTPException) as error:
            raise Unavailable(f"response_url: {type(error).__name__}") from None
        if response.status_code != 200:
            raise _failure(response.body[:60], response.status_code, response.headers)


def _code(error: SlackApiError) -> str:
    return str(error.response.get("error") or "no error code")


def _failure(code: str, status: int, headers: dict[str, Any]) -> Unavailable | Refused:
    if status == 429 or code in ("ratelimited", "rate_limited"):
        delay = str({name.lower(): value for name, value in headers.items()}.get("retry-after", ""))
        return Unavailable("rate-limited", float(delay) if delay.isdigit() else None)
    return Unavailable(f"{status} {code}") if status >= 500 or code in _PASSING else Refused(code)
