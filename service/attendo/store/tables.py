"""The tables as they are today. A change needs a migration too. Times are Unix seconds."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

VERSION = "1"
"""The newest migration's."""

metadata = MetaData()

keys = Table(
    "keys",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("quota", BigInteger),
    Column("created", Double, nullable=False),
    Column("revoked", Boolean, nullable=False),
)

# Each process writes its own running total, so a write that is repeated counts nothing twice.
usage = Table(
    "usage",
    metadata,
    Column("month", Text, primary_key=True),
    Column("owner", Text, primary_key=True),
    Column("writer", Text, primary_key=True),
    Column("characters", BigInteger, nullable=False),
)

collections = Table(
    "collections",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("pairs", Text, nullable=False),  # JSON: each pair and its number of entries
    Column("size", BigInteger, nullable=False),
)

entries = Table(
    "entries",
    metadata,
    Column("collection", Text, ForeignKey("collections.id", ondelete="CASCADE"), primary_key=True),
    Column("digest", BigInteger, primary_key=True),
    Column("source", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("translation", Text, nullable=False),
    Column("corrected", Boolean, nullable=False),
    Column("revision", BigInteger, nullable=False),  # the collection's, when this was written
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("secret", Text),  # for the protocols in which a job has a key of its own
    Column("name", Text, nullable=False),
    Column("request", Text, nullable=False),  # JSON
    Column("characters", BigInteger, nullable=False),
    Column("state", Text, nullable=False, index=True),
    Column("progress", Double, nullable=False),
    Column("outcome", Text, nullable=False),  # JSON
    Column("token", Text),  # of the latest claim
    Column("lease", Double, nullable=False),  # until when that claim holds
    Column("attempts", Integer, nullable=False),
    Column("created", Double, nullable=False),
    Column("expires", Double, nullable=False),
    Column("size", BigInteger, nullable=False),
)

# The upload, and later its translation. Apart from the job, whose row is rewritten every second.
files = Table(
    "files",
    metadata,
    Column("job", Text, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("content", LargeBinary, nullable=False),
)
