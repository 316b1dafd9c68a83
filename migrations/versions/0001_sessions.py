"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _table(name: str, *columns: sa.schema.SchemaItem, key: tuple[str, ...] = ("id",)) -> None:
    op.create_table(name, *columns, sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"))


def _session_table(name: str, *columns: sa.schema.SchemaItem) -> None:
    owner = sa.ForeignKey("sessions.id", name=f"fk_{name}_session_id", ondelete="CASCADE")
    _table(name, sa.Column("session_id", sa.Integer, owner, nullable=False), *columns)
    op.create_index(f"ix_{name}_session_id", name, ["session_id"])


def upgrade() -> None:
    _table(
        "sessions",
        sa.Column("id", sa.Integer),
        sa.Column("user_id", sa.String, nullable=False),
        sa.Column("surface", sa.String, nullable=False),
        sa.Column("thread", sa.String, nullable=False),
        sa.Column("step_id", sa.String),
        sa.Column("offer", sa.Text),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.UniqueConstraint("user_id", "surface", "thread", name="uq_sessions_user_id"),
    )
    op.create_index("ix_sessions_updated_at", "sessions", ["updated_at"])
    _session_table("results", sa.Column("id", sa.String), sa.Column("data", sa.Text, nullable=False))
    _session_table(
        "steps",
        sa.Column("id", sa.String),
        sa.Column("parent_id", sa.String),
        sa.Column("result_id", sa.String),
        sa.Column("search_id", sa.String),
        sa.Column("data", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    )
    _session_table(
        "turns",
        sa.Column("id", sa.Integer),
        sa.Column("step_id", sa.String),
        sa.Column("token", sa.String, nullable=False),
        sa.Column("offer", sa.Text),
        sa.Column("collections", sa.Text, nullable=False),
        sa.Column("delivery", sa.String),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("verb", sa.String, nullable=False),
        sa.Column("clicked", sa.String),
        sa.Column("move", sa.Text, nullable=False),
        sa.Column("query", sa.Text),
        sa.Column("search_id", sa.String),
        sa.Column("reply_type", sa.String, nullable=False),
        sa.Column("total", sa.Integer, nullable=False),
        sa.Column("milliseconds", sa.Float, nullable=False),
        sa.Column("stages", sa.Text, nullable=False),
        sa.Column("helpful", sa.Boolean),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("flagged", sa.Boolean, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("reply", sa.Text, nullable=False),
        sa.UniqueConstraint("token", name="uq_turns_token"),
        sa.UniqueConstraint("delivery", name="uq_turns_delivery"),
    )
    op.create_index("ix_turns_created_at", "turns", ["created_at"])
    op.create_index("ix_turns_flagged", "turns", ["flagged"])
    _table(
        "saved",
        sa.Column("id", sa.Integer),
        sa.Column("user_id", sa.String, nullable=False),
        sa.Column("document_key", sa.BigInteger, nullable=False),
        sa.UniqueConstraint("user_id", "document_key", name="uq_saved_user_id"),
    )
    _table("told", sa.Column("user_id", sa.String), sa.Column("topic", sa.String), key=("user_id", "topic"))
    _table(
        "audiences", sa.Column("collection", sa.String), sa.Column("member", sa.String), key=("collection", "member")
    )
    _table(
        "inbox",
        sa.Column("key", sa.String),
        sa.Column("user_id", sa.String, nullable=False),
        sa.Column("thread", sa.String, nullable=False),
        sa.Column("signature", sa.String, nullable=False),
        sa.Column("stamp", sa.Float, nullable=False),
        sa.Column("letter", sa.Text),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("due", sa.Float),
        key=("key",),
    )
    op.create_index("ix_inbox_user_id", "inbox", ["user_id"])
    op.create_index("ix_inbox_due", "inbox", ["due"])
    _table(
        "rules",
        sa.Column("id", sa.String),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("value", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    )
    _table("credentials", sa.Column("name", sa.String), sa.Column("secret", sa.String, nullable=False), key=("name",))
