import json
import signal

import pytest

from bot.slack import posting
from tests.slack.people import words


def steps(bot):
    bot.settle()
    return bot.home.rows("SELECT count(*) FROM steps")[0][0]


@pytest.mark.parametrize("bot", ["http", "socket"], indirect=True)
def test_retries_twin_events_edits_and_double_clicks_make_one_step(bot, ada):
    mention, message = ada.mention("mercury")
    edit = ada.event(**mention[1]["event"] | {"edited": {"ts": "1"}, "text": "<@UBOT> bread"})
    groups = ada.does(message, mention, mention, edit, ada.event(type="reaction_added"))
    click = ada.click(groups, "Gather", ticked=(1,))
    ada.sends(click, ada.click(groups, "Gather", ticked=(1,)), click, message)
    assert (steps(bot), len(bot.settle())) == (2, 2)


def test_the_same_button_works_again_after_another_move(bot, ada):
    groups = ada.says("mercury")
    first = ada.click(groups, "Show")
    ada.clicks(ada.does(first), "Back")
    ada.sends(ada.click(groups, "Show"), first)
    assert steps(bot) == 3


def test_a_request_without_slacks_signature_is_refused(bot, ada, workspace):
    assert workspace.deliver(*ada.message("mercury"), secret="guess") == 401
    assert workspace.deliver("events_api", {"type": "url_verification", "challenge": "abc"}) == 200
    assert "abc" in workspace.acknowledgement
    assert steps(bot) == 0


def test_replies_outlast_rate_limits_and_errors_and_keep_their_order(bot, ada, workspace):
    workspace.faults["chat.postMessage"] = [429, 500, "internal_error"]
    workspace.faults["users.info"] = [429]
    ada.sends(*map(ada.message, ["mercury", "show 1", "open 1", "trail"]))
    assert [post["text"][:12] for post in bot.settle()][::3] == ["36 documents", "How you got "]
    assert (len(workspace.posts), steps(bot)) == (4, 3)


def test_only_a_post_whose_outcome_is_unknown_repeats(bot, ada, workspace):
    workspace.faults["chat.postMessage"] = ["drop"]
    ada.sends(ada.message("mercury"))
    first, second = bot.settle()
    assert (first["blocks"], steps(bot)) == (second["blocks"], 1)


def test_a_refused_reply_falls_back_to_text_or_to_the_dm(bot, ada, workspace):
    workspace.faults["chat.postMessage"] = ["invalid_blocks", None, "not_in_channel"]
    assert "blocks" not in ada.says("mercury")
    assert ada.asks("mercury")["channel"] == "DADA"


def test_a_failure_gets_an_apology_and_a_logged_cause(bot, ada, monkeypatch, caplog):
    monkeypatch.setattr(posting, "message_of", lambda *_, **__: 1 / 0)
    assert ada.says("mercury")["text"].startswith("Sorry")
    assert "ZeroDivisionError" in caplog.text


def test_erasing_is_confirmed_even_if_the_first_post_fails(bot, ada, workspace):
    ada.says("forget me")
    workspace.faults["chat.postMessage"] = [500]
    assert "erased" in ada.says("yes")["text"]
    assert bot.home.rows("SELECT * FROM sessions") == []


def test_a_reply_survives_a_crash_and_sigterm_stops_cleanly(idle_bot, ada, workspace):
    process, said = idle_bot.spawn("--port", 0)
    assert "Who sees documents: everyone" in said
    workspace.faults["chat.postMessage"] = [500] * 100
    ada.sends(ada.message("mercury"), ada.message("show 1"))
    assert any("must wait" in line for line in process.stderr)
    process.kill()
    process.wait()
    workspace.faults.clear()
    process, said = idle_bot.spawn()
    assert "over Socket Mode" in said
    assert "36 documents" in words(workspace.next_post())
    assert (steps(idle_bot), len(workspace.posts)) == (2, 2)
    process.send_signal(signal.SIGTERM)
    assert process.wait(30) == 0


@pytest.mark.parametrize(
    ("variables", "arguments", "named"),
    [
        ({"SLACK_BOT_TOKEN": ""}, [], "SLACK_BOT_TOKEN is not set"),
        ({"SLACK_SIGNING_SECRET": ""}, ["--port", 0], "SLACK_SIGNING_SECRET is not set"),
        ({"SLACK_BOT_TOKEN": "xoxb-old"}, [], "refused SLACK_BOT_TOKEN (invalid_auth)"),
        ({"SLACK_APP_TOKEN": "xapp-old"}, [], "refused SLACK_APP_TOKEN (invalid_auth)"),
    ],
)
def test_a_missing_or_wrong_token_is_named_at_start_up(empty, workspace, variables, arguments, named):
    run = empty.run("slack", *arguments, **workspace.environment | variables)
    assert run.returncode == 1
    assert named in run.stderr.splitlines()[-1]


def test_a_missing_scope_is_named_and_the_manifest_has_it(empty, workspace):
    workspace.scopes.remove("files:write")
    assert "files:write (for exports)" in empty.run("slack", **workspace.environment).stderr
    manifest = json.loads(empty.run("slack", "--manifest").stdout)
    assert "files:write" in manifest["oauth_config"]["scopes"]["bot"]
    assert manifest["settings"]["socket_mode_enabled"]
