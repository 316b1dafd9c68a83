from playwright.sync_api import expect


def test_the_owner_finds_a_bad_turn_corrects_it_reruns_it_and_undoes_that(library, serve, visit):
    library.chat("ada")("mercury", "1", "show 1", "open 1")
    library.chat("bob")("levain", "not helpful")
    page = visit(serve(library).review)
    assert "key" not in page.url
    expect(page.locator(".chart", has_text="Queries that found nothing")).to_contain_text("levain")
    page.get_by_role("tab", name="Sessions").click()
    page.locator(".session", has_text="mercury").click()
    expect(page.locator(".tree p")).to_have_count(4)
    expect(page.locator(".exchange").first).to_contain_text("retrieve")
    page.get_by_role("button", name="Block sentence").first.click()
    expect(page.locator(".exchange s").first).to_be_visible()
    page.get_by_role("button", name="Rerun against").click()
    expect(page.locator(".compared").first).to_contain_text("0 documents gained")

    page.get_by_label("Words", exact=True).fill("levain")
    page.keyboard.press("Enter")
    expect(page.locator(".session")).to_have_count(1)
    page.locator(".session").click()
    page.get_by_label("Flag").first.check()
    page.get_by_label("Note").first.fill("French for starter")
    page.keyboard.press("Enter")
    expect(page.locator(".exchange.flagged")).to_have_count(1)
    page.get_by_label("Synonym").fill("sourdough")
    page.get_by_role("button", name="Add synonym").click()
    expect(page.locator("#replay")).to_contain_text("levain also means sourdough")

    page.get_by_role("tab", name="Corrections").click()
    page.get_by_role("button", name="Rerun all flagged").click()
    expect(page.locator("#corrections .compared")).to_contain_text("Feeding a starter")
    page.locator("li", has_text="levain also").get_by_role("button", name="Undo").click()
    expect(page.locator("#corrections")).not_to_contain_text("levain")
    assert library.rows("SELECT count(*) FROM turns") == [(6,)]
