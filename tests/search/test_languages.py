"""Labels and summaries stay clean, and readable outside English."""

GERMAN = {
    "Bundesregierung": "Die Bundesregierung hat am {} einen neuen Haushalt für das Land beschlossen.",
    "Mannschaft": "Die Mannschaft hat am {} mit einem späten Tor das Spiel gewonnen.",
}
CHINESE = {"银行": "{}，中央银行宣布调整贷款利率。", "足球": "{}，足球教练带领球队获得了冠军。"}


def labels_of(home, texts):
    home.hold(texts)
    return [group["label"] for group in home.chat()("overview", "2 groups")["groups"]]


def test_german_groups_are_named_by_nouns(empty):
    days = ["Montag", "Dienstag", "Mittwoch", "Donnerstag", "Freitag", "Samstag"]
    labels = labels_of(empty, [text.format(day) for text in GERMAN.values() for day in days])
    nouns = {"Bundesregierung", "Haushalt", "Land", "Mannschaft", "Tor", "Spiel"}
    assert {word for label in labels for word in label.split(" and ")} <= nouns


def test_chinese_is_searched_by_its_words_and_named_by_nouns(empty):
    labels = labels_of(empty, [text.format(f"{day}日") for text in CHINESE.values() for day in range(1, 7)])
    nouns = "中央银行 贷款利率 足球教练 球队 冠军"
    assert [word for label in labels for word in label.split(" and ") if len(word) < 2 or word not in nouns] == []
    assert empty.chat().ids('"冠军"') == set(map(str, range(6, 12)))


def test_a_disclaimer_that_many_documents_repeat_is_neither_label_nor_summary(empty, articles):
    notice = " This confidential message is meant only for the intended recipient of the message."
    empty.hold([each | {"text": each["text"] + notice * each["id"].startswith("metal")} for each in articles])
    text = empty.chat()("mercury")["text"]
    assert "recipient" not in text
    assert "onfidential" not in text


def test_a_label_neither_shouts_nor_pairs_two_spellings(empty):
    wheels = [{"title": "PNEUMATIC SPRING", "text": f"Number {n} is so."} for n in range(6)]
    tyres = [f"The tire, or the tyre, is number {n}." for n in range(6)]
    assert sorted(labels_of(empty, wheels + tyres)) in (["Pneumatic spring", "Tire"], ["Pneumatic spring", "Tyre"])


def test_greetings_and_addressees_name_no_group(empty):
    chatter = [f"Hey @Robin Lee, cool, {thing} {n} is awesome." for thing in ("the map", "the cake") for n in range(6)]
    assert sorted(labels_of(empty, chatter)) == ["Cake", "Map"]
