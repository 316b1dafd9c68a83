import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.documents import Document
from search.passages import analyse
from search.text.likeness import fold, likeness
from search.text.phrases import phrases
from search.text.sentences import sentences
from search.text.words import terms, words

PIECES = [
    "The",
    "owl",
    "Dr.",
    "hunts",
    "mice",
    ".",
    "?",
    "\n",
    "\n\n",
    "> ",
    "--",
    "3.5",
    "東京",
    "é",
    "x" * 300,
    "```",
]
TEXTS = st.text() | st.lists(st.sampled_from(PIECES), max_size=400).map(" ".join)


def test_case_accents_endings_and_stop_words_do_not_matter():
    assert terms("The CAFÉ's players") == terms("cafe player")
    assert terms("C++") != terms("C#") != terms("C")


@given(TEXTS)
def test_sentences_are_in_order_and_hold_every_word_but_list_numbers(text):
    spans = list(sentences(text))
    edges = [edge for span in spans for edge in span[:2]]
    assert edges == sorted(edges)
    for word in words(text):
        assert word.form.isdigit() or any(span.start <= word.start < span.end for span in spans)


def test_abbreviations_end_no_sentence_and_quotes_and_signatures_are_not_prose():
    text = "Ann writes:\n> Is it safe?\n\nDr. Lee says so. It weighs 3.5 kg.\n--\nBob, night shift"
    assert [text[start:end] for start, end, prose in sentences(text) if prose] == [
        "Dr. Lee says so.",
        "It weighs 3.5 kg.",
    ]


def test_phrases_are_nouns_and_whole_names():
    text = "The Bank of England wants to raise the interest rate quickly."
    found = words(text)
    sound = {text[found[p.first].start : found[p.last].end] for p in phrases(text, found) if p.soundness == 1}
    assert {"Bank of England", "interest rate"} <= sound
    assert not any("raise" in phrase or "quickly" in phrase for phrase in sound)


@given(title=st.text(max_size=30), text=TEXTS)
def test_passages_lose_no_word_and_point_into_the_document(encoder, title, text):
    document = Document("source", "id", title, text)
    passages = analyse(document, encoder.model).passages
    stems = {stem for passage in passages for stem in passage.stems.split(" ")}
    assert {word.stem for word in words(document.content) if not word.form.isdigit()} <= stems
    assert all(0 <= passage.start <= passage.end <= len(document.content) for passage in passages)


def test_passages_of_a_long_text_fit_the_encoders_window(encoder, articles):
    document = Document("source", "id", "Almanac", " ".join(article["text"] for article in articles))
    lengths = [len(encoder.model.token_starts(each.text)) + 2 for each in analyse(document, encoder.model).passages]
    assert len(lengths) > 4
    assert encoder.model.window / 2 < min(lengths) <= max(lengths) <= encoder.model.window


@pytest.mark.parametrize(
    ("old", "new", "folds"),
    [("  ", " ", True), ("40", "45", False), ("Harlow", "Marlow", False), ("will be", "will not be", False)],
)
def test_copies_fold_unless_a_number_name_or_negation_differs(articles, old, new, folds):
    text = " ".join(article["text"] for article in articles[:9]) + "  The Harlow depot will be shut for 40 days."
    pair = [likeness(each, words(each)) for each in (text, text.replace(old, new))]
    assert fold(pair) == [0, 0 if folds else 1]
