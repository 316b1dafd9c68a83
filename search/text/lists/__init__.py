"""Word lists, one to a file, with the purpose of each in its first line."""

from importlib.resources import files


def word_list(name: str) -> frozenset[str]:
    lines = files(__name__).joinpath(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
