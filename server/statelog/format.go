// Package statelog writes and reads state logs: Gazebo's state.tlog, an SQLite file of
// what changed at each step. Pergola adds two tables, which Gazebo passes over: one
// with the version of its format, and one of key frames, from which a seek starts.
package statelog

import (
	"database/sql"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"github.com/pergola-sim/pergola/server/state"
)

// FileName is the name of the database in a log's folder.
const FileName = "state.tlog"

const (
	gazeboFormat = "0.1.0"
	// ownFormat is the version of the tables and components that Pergola adds. Every
	// later release must read it: testdata holds a log of each version.
	ownFormat = 1

	stateType    = "gz.msgs.SerializedStateMap"
	oldStateType = "gz.msgs.SerializedState"
	textType     = "gz.msgs.StringMsg"
	sqliteMagic  = "SQLite format 3\x00"
)

const gazeboSchema = `
CREATE TABLE migrations (id INTEGER PRIMARY KEY AUTOINCREMENT, from_version TEXT DEFAULT NULL,
  to_version TEXT NOT NULL, time_utc INTEGER NOT NULL DEFAULT CURRENT_TIMESTAMP);
CREATE TABLE message_types (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, proto_descriptor TEXT);
CREATE TABLE topics (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL,
  message_type_id NOT NULL REFERENCES message_types (id) ON DELETE CASCADE);
CREATE UNIQUE INDEX idx_topic ON topics (name, message_type_id);
CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, time_recv INTEGER NOT NULL,
  topic_id REFERENCES topics (id) ON DELETE CASCADE, message BLOB NOT NULL);
CREATE INDEX idx_time_recv ON messages (time_recv);
INSERT INTO migrations (to_version) VALUES ('` + gazeboFormat + `');`

const ownSchema = `
CREATE TABLE pergola_log (format INTEGER NOT NULL, finished INTEGER NOT NULL);
CREATE TABLE pergola_keyframes (message_id INTEGER PRIMARY KEY, time INTEGER NOT NULL, latest BLOB, state BLOB NOT NULL);
CREATE INDEX pergola_keyframe_time ON pergola_keyframes (time);`

// The components that recording and playing treat specially.
var (
	worldKind         = state.TypeID("World")
	modelKind         = state.TypeID("Model")
	visualKind        = state.TypeID("Visual")
	nameKind          = state.TypeID("Name")
	parentKind        = state.TypeID("ParentEntity")
	canonicalLinkKind = state.TypeID("ModelCanonicalLink")
	poseKind          = state.TypeID("Pose")
	geometryKind      = state.TypeID("Geometry")
	physicsKind       = state.TypeID("Physics")
	visualSourceKind  = state.TypeID("pergola.VisualSource")
	actorSourceKind   = state.TypeID("pergola.ActorSource")
	scriptKind        = state.TypeID("Actor")
	// filesKind maps, in JSON, the URIs in an entity's source to the paths where they were found.
	filesKind = state.TypeID("pergola.Files")
)

// openDatabase takes an absolute path, and SQLite's mode: "ro" or "rwc".
func openDatabase(path, mode string, pragmas ...string) (*sql.DB, error) {
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: url.Values{"mode": {mode}, "_pragma": pragmas}.Encode(),
	}
	return sql.Open("sqlite", address.String())
}
