"""Each kind of fault that has been seen in a label or a summary."""

import base64
import random

import pytest

from search.labels import worded
from search.text.phrases import phrases
from search.text.quotability import quotability
from search.text.sentences import sentences
from search.text.words import terms, words

SOUND = "The council approved a new bridge over the river on Monday."


def sound_phrases(text):
    found = words(text)
    return {text[found[p.first].start : found[p.last].end] for p in phrases(text, found) if p.soundness > 0.5}


@pytest.mark.parametrize(
    ("text", "whole", "fragment"),
    [
        ("We saw Letters from Iwo Jima twice.", "Letters from Iwo Jima", "Iwo"),
        ("They sailed up the Río de la Plata in May.", "Río de la Plata", "Río de"),
        ("The firm has branches throughout South Africa.", "South Africa", "throughout South Africa"),
        ("Stay in the lane, and go fast.", "lane", "fast"),
        ("The village was partly Armenian.", "village", "Armenian"),
        ("The scrum had M Blair at the back.", "scrum", "M Blair"),
        ("A fine for driving 130 is steep.", "fine", "driving 130"),
        ("Heavy work on the Three Gorges Dam goes on.", "Three Gorges Dam", "Gorges Dam"),
        ("A memo by officer Peter Chernin leaked.", "Peter Chernin", "officer Peter Chernin"),
        ("Many doubt whether God exists.", "God", "God exists"),
        ("Missed, as was the train.", "train", "Missed"),
        ("The group is sci.space on most servers.", "sci.space", "sci"),
        ("The archive is at cs.utexas.edu for now.", "archive", "cs.utexas.edu"),
    ],
)
def test_phrases_are_not_fragments_adjectives_or_quantities(text, whole, fragment):
    assert whole in sound_phrases(text)
    assert fragment not in sound_phrases(text)


@pytest.mark.parametrize(
    "sentence",
    [
        "He said the council had approved a new bridge over the river.",
        "Again the council approved a new bridge over the river.",
        "For example, the council approved a new bridge over the river.",
        "Doesn't this mean that the council approved a new bridge.",
        "The bridge according to claim 2, wherein the deck is made of steel.",
        "The council approved a new bridge over the river (see above).",
        '"The council approved a new bridge over the river on Monday."',
        "Did the council approve a new bridge over the river on Monday?",
        "I think the council approved a new bridge over the river.",
        "R Russell, B Douglas, N Hines, J Dunbar, M Blair, G Ross.",
        "About that time the council approved a new bridge over the river.",
        "Introduction\nViewing Images\nOnline Archives\nNASA Ames\nData of the Missions.",
        "Re: the council approved a new bridge over the river.",
    ],
)
def test_a_sentence_that_needs_its_context_is_far_less_quotable(sentence):
    assert quotability(sentence, words(sentence)) <= 0.6 < quotability(SOUND, words(SOUND))


def test_a_name_that_signs_a_message_is_no_prose_but_a_heading_is():
    for text, prose in ((f"{SOUND}\n\n-Tim May\n", False), (f"{SOUND}\n\nTim May\n\n{SOUND}", True)):
        assert [each.prose for each in sentences(text) if "Tim" in text[each.start : each.end]] == [prose]


def test_encoded_data_is_no_prose():
    text = f"{SOUND}\n{base64.encodebytes(random.Random(0).randbytes(121)).decode()}=HLnv"
    assert [text[each.start : each.end] for each in sentences(text) if each.prose] == [SOUND]


def test_phrases_are_listed_as_a_person_would():
    assert [worded(list("abc")[:count]) for count in range(4)] == ["", "a", "a and b", "a, b and c"]


def test_a_subject_line_that_a_thread_repeats_is_not_its_label(empty, articles):
    thread = {"title": "Re: Happy Easter"}
    empty.hold([each | (thread if each["id"][0] == "p" else {}) for each in articles[:36]])
    assert not any("easter" in group["label"].lower() for group in empty.chat()("mercury")["groups"])


def test_a_scrap_is_not_quoted_to_fill_a_summary(empty, articles):
    empty.hold([f"{each['text']}\n\nMERCURY {at}\n\nThe end." for at, each in enumerate(articles[:36])])
    quoted = [each["text"] for group in empty.chat()("mercury", "12 groups")["groups"] for each in group["summary"]]
    assert min(len(text.split()) for text in quoted) >= 5


def test_no_label_repeats_a_word_or_another_label(chat):
    labels = [terms(group["label"]) for group in chat("overview", "8 groups")["groups"]]
    assert all(len(set(label)) == len(label) > 0 for label in labels)
    assert len(set(map(frozenset, labels))) == len(labels)


def test_shuffling_a_file_changes_no_group(empty, articles):
    def grouped(seed):
        empty.hold(random.Random(seed).sample(articles, len(articles)), collection=f"c{seed}")
        groups = empty.chat(allowed={f"c{seed}"})("overview")["groups"]
        return [[group["label"], *(each["id"] for each in group["summary"] + group["documents"])] for group in groups]

    assert grouped(1) == grouped(2)


def test_gathering_groups_gives_finer_ones(chat):
    assert len(chat("mercury", "3 groups", "1 2")["groups"]) >= 4
