"""Make the synonym table: `python -m search.enrichment.wordnet_table URL TABLE`, with the table's folder in NLTK_DATA.

It runs as a process of its own, so that the caller never imports NLTK and can give up on a slow download.
"""

import shutil
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.request import urlopen

import marisa_trie
import nltk
from nltk.corpus import wordnet

from search.text.words import forms, words

SILENT_SECONDS = 5
# A word's synonyms come from senses with this share of its uses, and must themselves mean that sense as often.
USUAL, MUTUAL = 0.25, 0.5


def make(url: str, table: Path) -> None:
    try:
        wordnet.ensure_loaded()
    except LookupError:
        _download(url, table.parent / "corpora" / "wordnet.zip")
        wordnet.ensure_loaded()
    draft = table.with_suffix(".draft")
    marisa_trie.BytesTrie(_entries()).save(str(draft))
    draft.replace(table)


def _download(url: str, target: Path) -> None:
    """NLTK's own downloader works neither through a proxy nor from a mirror on a private network."""
    target.parent.mkdir(mode=0o700, exist_ok=True)
    part = target.with_suffix(".part")
    with urlopen(url, timeout=SILENT_SECONDS) as response, part.open("wb") as file:
        shutil.copyfileobj(response, file)
    with zipfile.ZipFile(part) as archive:
        if archive.testzip() or "wordnet/lexnames" not in archive.namelist():
            raise ValueError("the download is not WordNet")
    part.replace(target)


def _entries() -> Iterator[tuple[str, bytes]]:
    """Under each lemma's stems, the lemma and its synonyms. Phrases with none are entered too, to be left whole."""
    with wordnet.open("cntlist.rev") as lines:  # Lemma.count() would search this file once for each
        tagged = {key: int(count) for key, _, count in map(str.split, lines.read().splitlines())}
    uses: defaultdict[str, dict[nltk.corpus.reader.Synset, float]] = defaultdict(dict)
    for synset in wordnet.all_synsets():
        for lemma in synset.lemmas():
            uses[lemma.name().lower()][synset] = tagged.get(lemma.key(), 0) + (1 if synset.pos() == "n" else 0.3)

    def share(name: str, synset: nltk.corpus.reader.Synset) -> float:
        return uses[name.lower()][synset] / sum(uses[name.lower()].values())

    for name, senses in uses.items():
        # A query's word is a noun if it can be: mobile is not nomadic.
        nouns = [synset for synset in senses if synset.pos() == "n"]
        usual = (synset for synset in nouns or senses if share(name, synset) >= USUAL)
        others = [each for synset in usual for each in synset.lemma_names() if share(each, synset) >= MUTUAL]
        spelled = [other.replace("_", " ") for other in dict.fromkeys(others) if other.lower() != name]
        if spelled or "_" in name:
            entry = "|".join([" ".join(forms(name)), *spelled])
            yield " ".join(word.stem for word in words(name)), entry.encode()


if __name__ == "__main__":
    try:
        make(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:
        print(" ".join(str(getattr(error, "reason", error)).split())[:120] or type(error).__name__)
        sys.exit(1)
