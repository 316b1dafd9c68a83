import re

from playwright.sync_api import expect

from bot.web.logins import Logins
from tests.web.browsing import say

EVIL = (
    "<img src=/pwned onerror='window.pwned=1'><script>window.pwned=1</script> ![x](/pwned) **bold** "
    '${window.pwned=1} {{7*7}} `tick` "><svg onload=window.pwned=1>'
)


def press(page, name, within="#board"):
    page.locator(within).get_by_role("button", name=name, exact=True).first.click()


def test_search_gather_back_open_save_download_and_reload(library, serve, visit):
    page = visit(serve(library).url)
    lead = page.locator("#board h2")
    page.locator(".starter").first.click()
    expect(lead).to_contain_text("documents on")
    say(page, "mercury")
    expect(lead).to_contain_text('36 documents on "mercury"')
    expect(page.get_by_label("Message")).to_have_value("")
    expect(page.locator("#map circle title")).to_have_count(36)
    expect(page.locator("#map text")).to_have_count(page.locator(".card").count())

    sizes = list(map(int, page.locator(".card .count").all_inner_texts()))
    for group in (0, 1):
        page.locator(".card input").nth(group).check()
    press(page, "Gather ticked")
    expect(lead).to_contain_text(f"{sizes[0] + sizes[1]} documents, in")
    expect(page.locator(".card input:checked")).to_have_count(0)
    press(page, "mercury", ".trail")
    expect(lead).to_contain_text("36 documents")

    sentence = page.locator(".sentence").nth(1)
    sentence.click()
    expect(page.locator("#pane .cited")).to_have_text(sentence.inner_text().rpartition(" [")[0])
    expect(page.locator("#pane mark").first).to_have_text(re.compile("mercury", re.I))
    title = page.locator("#pane h2").inner_text()
    page.reload()
    expect(page.locator("#pane h2")).to_have_text(title)
    expect(lead).to_contain_text("36 documents")

    press(page, "Save", "#pane")
    expect(page.locator("#note")).to_contain_text("Your reading list has 1")
    with page.expect_download() as download:
        press(page, "Download", "#top")
    assert title in download.value.path().read_text().partition("## Reading list")[2]
    press(page, "Back")
    expect(lead).not_to_contain_text("mercury")


def test_two_browsers_have_their_own_conversations_and_a_phone_works_by_keyboard(library, serve, visit):
    site = serve(library)
    first = visit(site.url)
    say(first, "bread")
    expect(first.locator("#board")).to_contain_text("A crisp crust")
    phone = visit(site.url, viewport={"width": 360, "height": 700}, color_scheme="dark")
    expect(phone.locator("#board")).to_contain_text("Type a word or two")
    phone.keyboard.type("mercury\n")
    expect(phone.locator("#earlier dt")).to_have_text(["mercury"])
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    for key in ("Tab", "Tab", "Space", "Enter"):
        phone.keyboard.press(key)
    expect(phone.locator("#earlier dt")).to_have_text(["mercury", "gather 1"])


def test_an_empty_installation_says_how_to_add_documents(empty, serve, visit):
    expect(visit(serve(empty).url).locator("#board")).to_contain_text("rescatter add")


def test_hostile_text_is_inert_on_both_pages(empty, serve, visit):
    topics = ["tiger", "violin", "glacier"] * 4
    empty.hold(
        {
            "id": EVIL + str(at),
            "title": f"{topic} {at} {EVIL}",
            "text": f"The zoo {topic} is {EVIL} {at}.",
            "url": "javascript:1",
        }
        for at, topic in enumerate(topics)
    )
    site = serve(empty)
    page = visit(site.url)
    for number, message in enumerate(["zoo", "brief", "show", "open 1", f"zoo {EVIL}"], start=1):
        say(page, message)
        expect(page.locator("#earlier dt")).to_have_count(number)
    expect(page.locator("#board")).to_contain_text(EVIL)
    review = visit(site.review)
    expect(review.locator("#charts")).to_contain_text("<img src")
    review.get_by_role("tab", name="Sessions").click()
    review.locator(".session").click()
    expect(review.locator("#replay")).to_contain_text(EVIL)
    for each in (page, review):
        assert each.evaluate("window.pwned") is None
        assert each.locator(".html-container :is(img, script, strong, [href^=javascript])").count() == 0


def test_someone_who_logs_in_sees_only_what_is_shared_with_them(library, serve, visit):
    library.hold(["The quokka merger closes in May."], "board")
    library.installation.audiences().share("documents", ["everyone"])
    library.installation.audiences().share("board", ["ada"])
    for name in ("ada", "bob"):
        Logins(library.installation.database).set(name, "correct horse")
    site = serve(library)
    for name, found in (("Ada", "merger closes"), ("bob", "Nothing found")):
        page = visit(site.url)
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill("correct horse")
        page.keyboard.press("Enter")
        say(page, "quokka")
        expect(page.locator("#desk")).to_contain_text(found)
    page.get_by_text("Log out bob").click()
    expect(page.get_by_label("Password")).to_be_visible()
