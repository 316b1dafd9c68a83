"""What the app asks of a workspace."""

COMMAND = "/rescatter"
SCOPES = {
    "app_mentions:read": "hearing mentions",
    "channels:history": "hearing follow-ups in threads of public channels",
    "channels:read": "checking a public channel for guests",
    "chat:write": "answering",
    "commands": "the slash command",
    "files:write": "exports",
    "groups:history": "hearing follow-ups in threads of private channels",
    "groups:read": "checking a private channel for guests",
    "im:history": "hearing direct messages",
    "users:read": "telling full members from guests",
}
EVENTS = (
    "app_home_opened",
    "app_mention",
    "member_joined_channel",
    "message.channels",
    "message.groups",
    "message.im",
    "user_change",
)


def manifest(url: str | None) -> dict[str, object]:
    """For Socket Mode, or for HTTP with the public address of /slack/events."""
    request = {"request_url": url} if url else {}
    command = {"command": COMMAND, "description": "Search privately", "usage_hint": "a word or two, or help"}
    return {
        "display_information": {"name": "Rescatter", "description": "Explore the team's documents, group by group"},
        "features": {
            "bot_user": {"display_name": "rescatter"},
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
            "slash_commands": [command | ({"url": url} if url else {})],
        },
        "oauth_config": {"scopes": {"bot": list(SCOPES)}},
        "settings": {
            "socket_mode_enabled": not url,
            "interactivity": {"is_enabled": True, **request},
            "event_subscriptions": {"bot_events": list(EVENTS), **request},
        },
    }
