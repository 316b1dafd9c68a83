"""The small codes that the tables store. Changing one changes the format."""

from enum import IntEnum


class Nature(IntEnum):
    """What sort of thing an entity is, as far as linking cares."""

    UNKNOWN = 0
    PERSON = 1
    WORK = 2  # films, songs, books and bands: named after anything at all
    PLACE = 3
    ORGANISATION = 4
    TERM = 5  # from a team's vocabulary


class Naming(IntEnum):
    """How a name came to belong to its entity."""

    VOCABULARY = 0  # any label in a team's vocabulary
    TITLE = 1
    ACRONYM = 2  # introduced by the abstract
    REDIRECT = 3
    SHORTENED = 4  # the title without its qualifier, region or "Inc."; or a disambiguation page's title
    SURNAME = 5
    INFLECTED = 6  # the plural or singular of a term or a common noun


class Usage(IntEnum):
    """What the graph's own text says about a word."""

    COMMON = 0  # mostly written in lower case
    GIVEN_NAME = 1
    SURNAME = 2
