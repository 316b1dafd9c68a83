import httpx
import pytest

from bot.web.logins import Logins


def call(client, prefix, name, data, event=None):
    """Run a handler as the page's own script does."""
    config = client.get(f"{prefix}/config").json()
    number = next(each["id"] for each in config["dependencies"] if each["api_name"] == name)
    body = {"data": data, "fn_index": number, "event_data": event, "session_hash": "shared"}
    return client.post(f"{prefix}/gradio_api/run/predict", json=body)


def test_foreign_requests_uploads_and_the_review_are_refused(library, serve):
    site = serve(library)
    with httpx.Client(base_url=site.url) as client:
        assert "img-src 'self'" in client.get("/").headers["content-security-policy"]
        for headers in ({"Host": "evil.example"}, {"Origin": "http://evil.example"}, {"X-Forwarded-For": "10.0.0.1"}):
            assert client.get("/", headers=headers).status_code == 403
        assert client.post("/gradio_api/upload", files={"files": b"x"}).status_code == 404
        assert client.post("/gradio_api/queue/join", json={}).status_code == 404
        assert client.post("/gradio_api/run/predict", content=b" " * 100_000).status_code == 413
        for path in ("/review", "/review/", "/review/config", "/review/?key=owner.guess"):
            assert client.get(path).status_code == 403
        assert client.post("/review/gradio_api/run/predict", json={"data": [], "fn_index": 1}).status_code == 403
        assert client.get(site.review, follow_redirects=True).status_code == 200
        assert call(client, "/review", "_corrections", []).status_code == 200


def test_a_browser_cannot_use_anothers_reply_or_download(library, serve):
    site = serve(library)
    with httpx.Client(base_url=site.url) as ada, httpx.Client(base_url=site.url) as bob:
        for message in ("mercury", "export"):
            call(ada, "", "_type", [message])
        ((token,),) = library.rows("SELECT token FROM turns WHERE verb = 'export'")
        assert "is not yours" in call(bob, "", "_click", [], {"turn": token, "say": "show"}).text
        assert [each.get(f"/download/{token}").status_code for each in (ada, bob)] == [200, 404]


def test_logins_are_checked_limited_and_can_be_withdrawn(library, serve):
    assert library.run("login", "ada", input="correct horse\n").stdout == "Logins: ada\n"
    with httpx.Client(base_url=serve(library, "http://search.example.org").url) as client:
        assert client.get("/login", headers={"Host": "search.example.org"}).status_code == 200
        assert client.get("/config").status_code == 401
        tries = [client.post("/login", data={"name": "", "password": "guess"}).status_code for _ in range(21)]
        assert set(tries) == {401, 429}
        assert client.post("/login", data={"name": "ada", "password": "correct horse"}).status_code == 303
        assert (client.get("/config").status_code, client.get("/review/").status_code) == (200, 403)
        Logins(library.installation.database).remove("ada")
        assert client.get("/config").status_code == 401


@pytest.mark.parametrize("option", [("--host", "0.0.0.0"), ("--url", "https://search.example.org")])
def test_serving_wider_needs_logins(empty, option):
    assert "needs logins" in empty.run("web", *option).stderr
