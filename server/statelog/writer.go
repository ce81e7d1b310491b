package statelog

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"
)

// writer puts entries in the file. It belongs to the recorder's goroutine.
type writer struct {
	database *sql.DB
	conn     *sql.Conn
	insert   *sql.Stmt
	encoder  *encoder

	stateTopic string
	topics     map[[2]string]int64 // by name and type
	types      map[string]int64
	buffer     []byte

	last      position
	lastState time.Duration
	// unkeyed weighs the messages since the last key frame, which is due at spacing.
	unkeyed, spacing int
}

// createWriter makes the file. A write-ahead log leaves it readable if the process is
// killed or the disk fills, and while it is being written.
func createWriter(path, stateTopic string, encoder *encoder) (w *writer, err error) {
	w = &writer{
		encoder: encoder, stateTopic: stateTopic, spacing: keyframeSpacing,
		topics: map[[2]string]int64{}, types: map[string]int64{},
	}
	if w.database, err = openDatabase(path, "rwc", "journal_mode(WAL)", "synchronous(NORMAL)"); err != nil {
		return nil, err
	}
	if w.conn, err = w.database.Conn(context.Background()); err != nil {
		return nil, errors.Join(err, w.database.Close())
	}
	// The checkpoint puts the tables in the file itself.
	_, err = w.exec(fmt.Sprintf("BEGIN; %s %s INSERT INTO pergola_log VALUES (%d, 0); COMMIT; PRAGMA wal_checkpoint",
		gazeboSchema, ownSchema, ownFormat))
	if err == nil {
		w.insert, err = w.conn.PrepareContext(context.Background(), "INSERT INTO messages (time_recv, topic_id, message) VALUES (?, ?, ?)")
	}
	if err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

// exec returns the id of the row that was inserted.
func (w *writer) exec(statement string, values ...any) (int64, error) {
	return insertedID(w.conn.ExecContext(context.Background(), statement, values...))
}

func insertedID(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// write commits all of a batch or none of it. After an error the writer can only be closed.
func (w *writer) write(batch []entry) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v", value)
		}
	}()
	if _, err := w.exec("BEGIN"); err != nil {
		return err
	}
	for _, e := range batch {
		if err := cmp.Or(w.writeEntry(e), w.keyIfDue()); err != nil {
			return err
		}
	}
	_, err = w.exec("COMMIT")
	return err
}

func (w *writer) writeEntry(e entry) (err error) {
	if e.delta != nil {
		encoded, news := w.encoder.encode(e.delta)
		if !news && (e.at == w.lastState || !e.final && e.at-w.lastState < heartbeat) {
			return nil
		}
		w.lastState, w.unkeyed = e.at, w.unkeyed+len(encoded)
		_, err = w.writeRow(e.at, w.stateTopic, stateType, encoded)
		return err
	}
	if w.buffer, err = (proto.MarshalOptions{}).MarshalAppend(w.buffer[:0], e.message); err != nil {
		return fmt.Errorf("a message on %s: %w", e.topic, err)
	}
	topic, err := w.writeRow(e.at, e.topic, string(e.message.ProtoReflect().Descriptor().FullName()), w.buffer)
	w.encoder.written.latest[topic] = w.last.message
	return err
}

func (w *writer) writeRow(at time.Duration, name, typeName string, data []byte) (topic int64, err error) {
	if topic, err = w.topicID(name, typeName); err != nil {
		return 0, err
	}
	if data == nil {
		data = []byte{} // nil would be NULL
	}
	w.last.time, w.unkeyed = at, w.unkeyed+rowWeight
	w.last.message, err = insertedID(w.insert.Exec(int64(at), topic, data))
	return topic, err
}

func (w *writer) topicID(name, typeName string) (id int64, err error) {
	key := [2]string{name, typeName}
	if id = w.topics[key]; id != 0 {
		return id, nil
	}
	if w.types[typeName] == 0 {
		if w.types[typeName], err = w.exec("INSERT INTO message_types (name) VALUES (?)", typeName); err != nil {
			return 0, err
		}
	}
	w.topics[key], err = w.exec("INSERT INTO topics (name, message_type_id) VALUES (?, ?)", name, w.types[typeName])
	return w.topics[key], err
}

func (w *writer) keyIfDue() error {
	if w.unkeyed < w.spacing {
		return nil
	}
	frame := w.encoder.written.pack(w.last)
	w.unkeyed, w.spacing = 0, max(keyframeSpacing, keyframeShare*len(frame.state))
	_, err := w.exec("INSERT INTO pergola_keyframes VALUES (?, ?, ?, ?)", frame.message, int64(frame.time), frame.latest, frame.state)
	return err
}

// finish marks the log as complete, and folds the write-ahead log into the one plain file that Gazebo writes.
func (w *writer) finish() error {
	if _, err := w.exec("UPDATE pergola_log SET finished = 1"); err != nil {
		return err
	}
	_, _ = w.exec("PRAGMA journal_mode = DELETE") // If another program is reading, or there is no room, both files stay and are valid.
	return nil
}

// close has nothing to lose: what was not committed has been reported.
func (w *writer) close() {
	if w.insert != nil {
		w.insert.Close()
	}
	w.conn.Close()
	w.database.Close()
}
