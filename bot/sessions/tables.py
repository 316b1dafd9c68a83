"""The session database's tables. A change here needs a migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Float,
    ForeignKey,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
)

# SQLite alters a table by rebuilding it, for which every constraint needs a name.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)


def _session() -> Column[int]:
    return Column("session_id", Integer, ForeignKey("sessions.id", ondelete="CASCADE"), nullable=False, index=True)


sessions = Table(
    "sessions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("user_id", String, nullable=False),
    Column("surface", String, nullable=False),
    Column("thread", String, nullable=False),
    Column("step_id", String),  # where the user is
    Column("offer", Text),  # the move that "yes" would make, as JSON
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("updated_at", DateTime(timezone=True), nullable=False, index=True),
    UniqueConstraint("user_id", "surface", "thread"),
)

results = Table(
    "results",
    metadata,
    Column("id", String, primary_key=True),
    _session(),
    Column("data", Text, nullable=False),  # a search.results.Result as JSON
)

steps = Table(
    "steps",
    metadata,
    Column("id", String, primary_key=True),
    _session(),
    Column("parent_id", String),
    Column("result_id", String),
    Column("search_id", String),  # the step that began its trail
    Column("data", Text, nullable=False),  # a bot.steps.Step as JSON
    Column("created_at", DateTime(timezone=True), nullable=False),
)

turns = Table(
    "turns",
    metadata,
    Column("id", Integer, primary_key=True),
    _session(),
    Column("token", String, nullable=False, unique=True),  # what the buttons of its reply carry
    Column("step_id", String),  # what its reply is about
    Column("offer", Text),
    Column("collections", Text, nullable=False),  # those that the asker could see, as JSON
    Column("delivery", String, unique=True),  # the surface's name for the message, so that a repeat is not run twice
    Column("message", Text, nullable=False),
    Column("clicked", String),  # the token of the turn that it was a click on
    Column("move", Text, nullable=False),  # as JSON
    Column("verb", String, nullable=False),
    Column("query", Text),  # of a search, in lower case
    Column("search_id", String),
    Column("reply_type", String, nullable=False),
    Column("total", Integer, nullable=False),
    Column("milliseconds", Float, nullable=False),
    Column("stages", Text, nullable=False),  # milliseconds by stage, as JSON
    Column("helpful", Boolean),
    Column("flagged", Boolean, nullable=False, index=True),
    Column("note", Text, nullable=False),
    Column("created_at", DateTime(timezone=True), nullable=False, index=True),
    Column("reply", Text, nullable=False),  # a bot.replies.Reply as JSON; last, so that reading the rest skips it
)

saved = Table(
    "saved",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("user_id", String, nullable=False),
    Column("document_key", BigInteger, nullable=False),
    UniqueConstraint("user_id", "document_key"),
)

# What a user has been told once and need not hear again.
told = Table(
    "told",
    metadata,
    Column("user_id", String, primary_key=True),
    Column("topic", String, primary_key=True),
)

# Who may see each collection, besides the local owner.
audiences = Table(
    "audiences",
    metadata,
    Column("collection", String, primary_key=True),
    Column("member", String, primary_key=True),
)

# Slack's deliveries. Each waits here until its reply is confirmed; then only its key stays, to recognise a repeat.
inbox = Table(
    "inbox",
    metadata,
    Column("key", String, primary_key=True),
    Column("user_id", String, nullable=False, index=True),
    Column("thread", String, nullable=False),
    Column("signature", String, nullable=False),  # the same for two clicks on one button
    Column("stamp", Float, nullable=False),  # when Slack says it was sent, in seconds
    Column("letter", Text),  # a bot.slack.letters.Letter as JSON, until it is answered
    Column("attempts", Integer, nullable=False),
    Column("due", Float, index=True),  # when a worker may take it; one that has it keeps putting this off
)

# The owner's corrections. See bot.review.rules.
rules = Table(
    "rules",
    metadata,
    Column("id", String, primary_key=True),
    Column("kind", String, nullable=False),
    Column("subject", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("created_at", DateTime(timezone=True), nullable=False),
)

# The web page's logins, each with its password's salt and hash; and under an empty name, the key that signs cookies.
credentials = Table(
    "credentials",
    metadata,
    Column("name", String, primary_key=True),
    Column("secret", String, nullable=False),
)
