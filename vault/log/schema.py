"""The stored format: an ordered list of migrations. A store's format is the number applied to it.

Released migrations never change, and every release must open the store in tests/vault/log/format-1.
Every table of user data is keyed by space first. Free text is stored as UTF-8 bytes, because PostgreSQL's
text cannot hold NUL. Times are ISO 8601 in UTC. A memory's details, and a turn's request, hold the speaker's
`offset` in seconds; format 1 had none, so its times stay in UTC.

- `spaces`: each space's sequence number, and the numbers of its last change and erasure.
- `memories`: text and details; passages as int32 triples (start, end, has a vector) and float32 vectors,
  little-endian. `versions`: what an updated memory held before.
- `events`: by sequence number, the ids that a write removed and the links that consolidation made.
- `documents`: which imported document holds which passage, as hashes.
- `turns`: request, result, trace, key and the number at which each space was read. `prompts`: what went to
  an LLM.
- `sessions`: each session's field, and the key and spaces that shaped it.
- `mentions`: which turns recalled or used each memory, for erasure. Those from an export have negative
  numbers, and no turn.
- `receipts`: idempotency keys. `marks`: hashes that recognise resent history.
- `setups`: each distinct set of settings, with engine and model versions and no secrets.
- `flips`, `api_keys`, `meta`: flag history, hashed keys, and the format and the embedder.
"""

from vault.errors import StorageError
from vault.log.backfill import index_turns
from vault.log.database import Database, Sql

_FORMAT_1 = """
CREATE TABLE meta (key {name} PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE setups (id {name} PRIMARY KEY, body {bytes} NOT NULL);
CREATE TABLE flips (seq BIGINT PRIMARY KEY, flag TEXT NOT NULL, value INTEGER, at TEXT NOT NULL, author TEXT);
CREATE TABLE api_keys (
    id {name} PRIMARY KEY, digest {name} NOT NULL UNIQUE, name TEXT NOT NULL, scope {bytes} NOT NULL,
    created TEXT NOT NULL, revoked TEXT
);
CREATE TABLE spaces (
    space {name} PRIMARY KEY, head BIGINT NOT NULL, changed BIGINT NOT NULL DEFAULT 0,
    erased BIGINT NOT NULL DEFAULT 0, rebuilt BIGINT NOT NULL DEFAULT 0, memories BIGINT NOT NULL DEFAULT 0,
    digestion {bytes}
);
CREATE TABLE memories (
    space {name} NOT NULL, seq BIGINT NOT NULL, part INTEGER NOT NULL, id {name} NOT NULL, retired BIGINT,
    role TEXT NOT NULL, session {name}, source {name}, import_key {name}, setup TEXT NOT NULL,
    embedder TEXT NOT NULL, at TEXT NOT NULL, details {bytes} NOT NULL, text {bytes} NOT NULL,
    spans {bytes} NOT NULL, vectors {bytes} NOT NULL,
    PRIMARY KEY (space, seq, part)
);
CREATE UNIQUE INDEX memories_by_id ON memories (space, id);
CREATE INDEX memories_by_session ON memories (space, session) WHERE session IS NOT NULL;
CREATE INDEX memories_by_source ON memories (space, source) WHERE source IS NOT NULL;
CREATE INDEX memories_by_import ON memories (space, import_key) WHERE import_key IS NOT NULL;
CREATE INDEX facts ON memories (space, seq, part) WHERE role = 'fact';
CREATE TABLE documents (
    space {name} NOT NULL, source {name} NOT NULL, import_key {name} NOT NULL,
    PRIMARY KEY (space, source, import_key)
);
CREATE INDEX documents_by_import ON documents (space, import_key);
CREATE TABLE events (
    space {name} NOT NULL, seq BIGINT NOT NULL, kind {name} NOT NULL, body {bytes} NOT NULL,
    PRIMARY KEY (space, seq, kind)
);
CREATE TABLE sessions (
    space {name} NOT NULL, session {name} NOT NULL, epoch BIGINT NOT NULL, last_turn BIGINT NOT NULL,
    state {bytes}, PRIMARY KEY (space, session)
);
CREATE TABLE turns (
    space {name} NOT NULL, seq BIGINT NOT NULL, id {name} NOT NULL, session {name} NOT NULL,
    epoch BIGINT NOT NULL, at TEXT NOT NULL, setup TEXT NOT NULL, memory TEXT, reply_memory TEXT,
    erased INTEGER NOT NULL DEFAULT 0, touched TEXT NOT NULL, reads {bytes} NOT NULL, request {bytes},
    result {bytes} NOT NULL, reply {bytes}, trace {bytes} NOT NULL,
    PRIMARY KEY (space, seq)
);
CREATE UNIQUE INDEX turns_by_id ON turns (space, id);
CREATE INDEX turns_by_session ON turns (space, session, seq);
CREATE TABLE prompts (
    space {name} NOT NULL, seq BIGINT NOT NULL, body {bytes} NOT NULL, PRIMARY KEY (space, seq)
);
CREATE TABLE readers (space {name} NOT NULL, reader {name} NOT NULL, PRIMARY KEY (space, reader));
CREATE TABLE receipts (
    space {name} NOT NULL, key {name} NOT NULL, fingerprint TEXT NOT NULL, reply {bytes} NOT NULL,
    PRIMARY KEY (space, key)
);
CREATE TABLE marks (space {name} NOT NULL, key {name} NOT NULL, value TEXT NOT NULL, PRIMARY KEY (space, key))
"""

# A memory's details may hold `offset`, which a reader of format 1 would fail on.
_FORMAT_2 = """
ALTER TABLE turns ADD COLUMN author TEXT;
ALTER TABLE turns ADD COLUMN carried {bytes};
ALTER TABLE turns ADD COLUMN prompted INTEGER NOT NULL DEFAULT 0;
UPDATE turns SET prompted = 1 WHERE reply IS NOT NULL OR (space, seq) IN (SELECT space, seq FROM prompts);
CREATE INDEX turns_by_author ON turns (space, author, seq) WHERE author IS NOT NULL;
ALTER TABLE sessions ADD COLUMN author TEXT;
ALTER TABLE sessions ADD COLUMN carried {bytes};
ALTER TABLE sessions ADD COLUMN expired_epoch BIGINT;
ALTER TABLE prompts ADD COLUMN verbatim INTEGER NOT NULL DEFAULT 1;
CREATE INDEX verbatim_prompts ON prompts (space) WHERE verbatim = 1;
CREATE TABLE mentions (
    space {name} NOT NULL, memory {name} NOT NULL, reader {name} NOT NULL, session {name} NOT NULL,
    seq BIGINT NOT NULL, kind TEXT NOT NULL, PRIMARY KEY (space, memory, reader, session, seq)
);
CREATE INDEX mentions_by_turn ON mentions (space, reader, session, seq);
DROP TABLE readers;
DROP INDEX memories_by_session;
CREATE INDEX memories_by_session ON memories (space, session, at, retired) WHERE session IS NOT NULL;
CREATE TABLE versions (
    space {name} NOT NULL, id {name} NOT NULL, seq BIGINT NOT NULL, replaced_at TEXT NOT NULL,
    role TEXT NOT NULL, session {name}, setup TEXT NOT NULL, embedder TEXT NOT NULL, at TEXT NOT NULL,
    details {bytes} NOT NULL, text {bytes} NOT NULL, spans {bytes} NOT NULL, vectors {bytes} NOT NULL,
    PRIMARY KEY (space, id, seq)
);
CREATE INDEX versions_by_session ON versions (space, session) WHERE session IS NOT NULL;
"""

MIGRATIONS = (_FORMAT_1, _FORMAT_2)
FORMAT = len(MIGRATIONS)
TABLES = (
    "setups", "flips", "api_keys", "spaces", "memories", "documents", "events", "sessions", "turns",
    "prompts", "mentions", "versions", "receipts", "marks", "meta",
)  # fmt: skip


def stored_format(database: Database, sql: Sql) -> int:
    """0 for an empty database. A format newer than this version knows is refused."""
    found = int(read_meta(sql, "format") or 0) if database.has_schema(sql) else 0
    if found > FORMAT:
        raise StorageError(
            f"this store has format {found}, and this version of Fieldwalk reads formats up to {FORMAT}. "
            "Upgrade Fieldwalk; the store was not touched",
            code="newer_format",
        )
    return found


def upgrade(database: Database, to: int = FORMAT) -> None:
    if stored_format(database, database) == to:
        return
    with database.transaction() as transaction:
        database.lock_store(transaction)
        for migration in MIGRATIONS[stored_format(database, transaction) : to]:
            for statement in filter(str.strip, migration.format(**database.types).split(";")):
                transaction.run(statement)
            if migration is _FORMAT_2:
                index_turns(transaction)
        write_meta(transaction, "format", str(to))


def read_meta(sql: Sql, key: str) -> str | None:
    rows = sql.run("SELECT value FROM meta WHERE key = ?", key)
    return str(rows[0][0]) if rows else None


def write_meta(sql: Sql, key: str, value: str) -> None:
    sql.run(
        "INSERT INTO meta VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value", key, value
    )
