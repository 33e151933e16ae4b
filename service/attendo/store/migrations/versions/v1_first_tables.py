"""Keys, usage, glossaries, memories and jobs."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "keys",
        *_primary(owner=sa.Text),
        *_required(name=sa.Text, digest=sa.Text, created=sa.Double, revoked=sa.Boolean),
        sa.Column("quota", sa.BigInteger),
    )
    op.create_table(
        "usage",
        *_primary(month=sa.Text, owner=sa.Text, writer=sa.Text),
        *_required(characters=sa.BigInteger),
    )
    op.create_table(
        "collections",
        *_primary(id=sa.Text),
        *_required(owner=sa.Text, kind=sa.Text, name=sa.Text, created=sa.Double),
        *_required(revision=sa.BigInteger, pairs=sa.Text, size=sa.BigInteger),
    )
    op.create_table(
        "entries",
        *_primary(collection=sa.Text, digest=sa.BigInteger),
        *_required(source=sa.Text, target=sa.Text, text=sa.Text, translation=sa.Text),
        *_required(corrected=sa.Boolean, revision=sa.BigInteger),
        sa.ForeignKeyConstraint(["collection"], ["collections.id"], ondelete="CASCADE"),
    )
    op.create_table(
        "jobs",
        *_primary(id=sa.Text),
        *_required(owner=sa.Text, name=sa.Text, request=sa.Text, characters=sa.BigInteger),
        *_required(state=sa.Text, progress=sa.Double, outcome=sa.Text, size=sa.BigInteger),
        *_required(lease=sa.Double, attempts=sa.Integer, created=sa.Double, expires=sa.Double),
        sa.Column("secret", sa.Text),
        sa.Column("token", sa.Text),
    )
    op.create_table(
        "files",
        *_primary(job=sa.Text),
        *_required(content=sa.LargeBinary),
        sa.ForeignKeyConstraint(["job"], ["jobs.id"], ondelete="CASCADE"),
    )
    for table, column in ("collections", "owner"), ("jobs", "owner"), ("jobs", "state"):
        op.create_index(f"ix_{table}_{column}", table, [column])


def _primary(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, primary_key=True) for name, kind in types.items()]


def _required(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in types.items()]
