"""What habits and reversals are found from, and how far each session has been digested."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.executescript("""
        -- The next digest of the session starts at this turn. With no row, it starts at the beginning.
        CREATE TABLE digest_marks (
            session_id INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
            turn_id INTEGER NOT NULL,
            episode INTEGER NOT NULL
        );

        -- Requests and retractions are spans of a turn's text, so that neither holds a copy of it.
        CREATE TABLE requests (
            turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
            topic TEXT NOT NULL,
            session_id INTEGER NOT NULL,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL,
            is_new INTEGER NOT NULL DEFAULT 1,
            PRIMARY KEY (turn_id, topic)
        ) WITHOUT ROWID;
        CREATE INDEX requests_by_topic ON requests (topic, session_id);
        CREATE INDEX requests_by_session ON requests (session_id, turn_id);
        CREATE INDEX new_requests ON requests (session_id) WHERE is_new;
        CREATE TABLE retractions (
            turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
            session_id INTEGER NOT NULL,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL,
            PRIMARY KEY (turn_id, start)
        ) WITHOUT ROWID;
        CREATE INDEX retractions_by_session ON retractions (session_id, turn_id);
        CREATE TABLE habit_topics (
            memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
            topic TEXT NOT NULL,
            PRIMARY KEY (memory_id, topic)
        ) WITHOUT ROWID;

        CREATE TRIGGER digested_turn_deleted AFTER DELETE ON turns BEGIN
            DELETE FROM digest_marks WHERE session_id = old.session_id;
        END;
        CREATE TRIGGER digested_turn_changed AFTER UPDATE ON turns BEGIN
            DELETE FROM digest_marks WHERE session_id = old.session_id AND turn_id > old.id;
        END;
        CREATE TRIGGER digested_text_changed AFTER UPDATE OF text ON turns WHEN new.text != old.text BEGIN
            DELETE FROM requests WHERE turn_id = old.id;
            DELETE FROM retractions WHERE turn_id = old.id;
        END;

        DROP INDEX steps_by_session;
        CREATE INDEX steps_by_session ON steps (session_id, turn_id);
        CREATE INDEX named_mentions ON mentions (name, session_id) WHERE kind IN ('person', 'service', 'library');

        -- The history that is already stored has habits and lessons too.
        INSERT INTO tasks (job, subject, rank) SELECT 'digest', id, min(ended_at, strftime('%s') + 0) FROM sessions
        WHERE TRUE ON CONFLICT DO UPDATE SET state = 'pending', round = round + 1, attempts = 0, error = '';
    """)
