"""How much of a file's vocabulary Wikipedia shares (Yim 2020, figure 4.6)."""

from collections import Counter
from collections.abc import Container, Iterable

from search.evaluation.reports import Scores
from search.text.words import words


def vocabulary(texts: Iterable[str]) -> Counter[str]:
    """Content words, without numbers."""
    return Counter(word.form for text in texts for word in words(text) if word.term and word.form.isalpha())


def shared(own: Counter[str], known: Container[str]) -> Scores:
    counts = [count for word, count in own.items() if word in known]
    return {"distinct_words": len(counts) / max(len(own), 1), "running_words": sum(counts) / max(own.total(), 1)}
