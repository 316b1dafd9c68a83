"""How much a source may ask of the reader. Each is well above real use."""

MEGABYTE = 1 << 20

DOCUMENT_BYTES = 16 * MEGABYTE  # of text; a 1,000-page book has about 3 MB
WHOLE_BYTES = 512 * MEGABYTE  # of a file that is parsed in one piece, such as a PDF
STREAMED_BYTES = 16_384 * MEGABYTE  # of any other, and of all that an archive unpacks to
# Text packs to about a fifth, and repetitive tables to a thirtieth. Small files may pack as they like.
PACKING, FREELY_UNPACKED = 200, 64 * MEGABYTE
ARCHIVE_MEMBERS = 200_000
NESTING = 4  # archives and attachments inside one another
SILENT_SECONDS = 120  # that a parser may take over its next document
PARSER_MEMORY = 4_096 * MEGABYTE


def too_large(limit: int, what: str) -> str:
    return f"larger than the limit of {limit // MEGABYTE:,} MB for {what}; split it"
