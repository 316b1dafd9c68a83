import pytest


@pytest.fixture(scope="module")
def find(shelf):
    explorer = shelf.explorer()

    def ids(query):
        keys = [hit.key for hit in explorer.retrieve(query, None, 500).hits]
        headings = explorer.corpus.headings(keys)
        return [headings[key].id for key in keys]

    return ids


def test_a_rare_word_finds_the_documents_that_hold_it_and_no_others(find):
    assert find("1984") == ["other-9"]
    assert find("nunez-okafor") == ["other-12"]


def test_meaning_finds_a_document_that_shares_no_word(find):
    assert find("vacation allowance for employees")[0] == "other-11"


def test_a_quoted_phrase_is_exact(find):
    assert find('"bank of england"') == ["other-8"]
    assert find('"banks of england"') == []


def test_ids_and_other_metadata_are_not_searched(find):
    assert find("2003") == []


@pytest.mark.parametrize("query", ["zxqv blorft", "' OR 1=1 --", "stems:* AND (", '"', "\\", "the of"])
def test_nonsense_and_query_syntax_find_nothing(find, query):
    assert find(query) == []
