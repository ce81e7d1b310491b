package statelog

import (
	"archive/zip"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/internal/zipfile"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
)

// Log is a log that is open for reading. Pergola or Gazebo may have recorded it.
type Log struct {
	place  problem.Place
	report problem.Reporter
	// file is the database, and folder holds the resources.
	file, folder string
	scratch      string // holds what was unpacked or salvaged
	database     *sql.DB

	topics map[int64]topic
	// stateIDs lists the topics that hold states, for SQL.
	stateIDs string
	// format is ownFormat's value when Pergola wrote the log, or zero if Gazebo did.
	format                 int
	finished, hasState     bool
	start, firstState, end time.Duration
	// damaged means that damage has been reported, and end brought back to it.
	damaged bool
}

type topic struct{ name, typeName string }

func (t topic) isState() bool { return t.typeName == stateType || t.typeName == oldStateType }

func (t topic) isSDF() bool { return t.typeName == textType && strings.HasSuffix(t.name, "/sdf") }

// unsupportedError refuses a file that is whole, but not one that can be played.
type unsupportedError string

func (e unsupportedError) Error() string { return string(e) }

// Open opens a log's folder, its zip file or its state.tlog. It never changes the log. Damage is
// reported, now or when it is met, and the log then ends there. Ctx may cut short a long unpacking.
func Open(ctx context.Context, path string, report problem.Reporter) (*Log, error) {
	l := &Log{place: problem.Place{File: path}, report: report}
	err := l.locate(ctx, path)
	if err == nil {
		err = l.connect(ctx)
	}
	if err != nil {
		l.Close()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, problem.From(err, l.place)
	}
	return l, nil
}

// Close frees the log, and removes its temporary files. Its player must be closed first.
func (l *Log) Close() {
	if l.database != nil {
		l.database.Close()
	}
	if l.scratch != "" {
		os.RemoveAll(l.scratch)
	}
}

func (l *Log) scratchPath(name string) (path string, err error) {
	if l.scratch == "" {
		l.scratch, err = os.MkdirTemp("", "pergola-log-")
	}
	return filepath.Join(l.scratch, name), err
}

func (l *Log) locate(ctx context.Context, path string) (err error) {
	const advice = "give the folder that holds " + FileName + ", or its zip file"
	if l.file, err = filepath.Abs(path); err != nil {
		return err
	}
	info, err := os.Stat(l.file)
	switch {
	case errors.Is(err, fs.ErrNotExist) && exists(l.file+zipExtension):
		return l.place.Errorf("there is no such log").Advise("did you mean %s?", filepath.Clean(path)+zipExtension)
	case errors.Is(err, fs.ErrNotExist):
		return l.place.Errorf("there is no such log").Advise(advice)
	case err != nil:
		return err
	case info.IsDir():
		l.file = filepath.Join(l.file, FileName)
	case info.Mode().IsRegular() && strings.EqualFold(filepath.Ext(path), zipExtension):
		if l.file, err = l.unpack(ctx, l.file); err != nil {
			return err
		}
	}
	if l.folder = filepath.Dir(l.file); !exists(l.file) {
		return l.place.Errorf("this is not a log: it has no %s", FileName).Advise(advice)
	}
	if !isDatabase(l.file) {
		return l.place.Errorf("this is not a log: %s cannot be read as an SQLite file", filepath.Base(l.file)).Advise(advice)
	}
	return nil
}

// unpack returns where the database should then be: at the top, or in a folder there.
func (l *Log) unpack(ctx context.Context, archive string) (string, error) {
	folder, err := l.scratchPath("unpacked")
	if err != nil {
		return "", err
	}
	if err := zipfile.Unpack(ctx, archive, folder); errors.Is(err, zip.ErrFormat) {
		return l.rescue(ctx, archive, err)
	} else if err != nil {
		return "", err
	}
	if nested, _ := fs.Glob(os.DirFS(folder), "*/"+FileName); len(nested) > 0 && !exists(filepath.Join(folder, FileName)) {
		return filepath.Join(folder, nested[0]), nil
	}
	return filepath.Join(folder, FileName), nil
}

// connect reads the file as it is or, failing that, a copy of what is left of it.
func (l *Log) connect(ctx context.Context) error {
	cause := checkLength(l.file)
	if cause == nil {
		cause = l.read(l.file)
	}
	if cause == nil && l.format > 0 && !l.finished {
		l.report(l.place.Warningf("the log was not closed, and stops at %s", seconds(l.end)).
			Advise("its recording was cut off, or is still going on; it plays up to there"))
	}
	if cause == nil || errors.As(cause, new(unsupportedError)) {
		return cause
	}
	copied, err := l.scratchPath(FileName)
	if err == nil {
		err = salvage(ctx, l.file, copied)
	}
	if err != nil {
		return fmt.Errorf("the log is damaged: %w; and what is left cannot be copied: %w", cause, err)
	}
	if l.read(copied) != nil || !l.hasState && l.stateIDs != "" {
		return l.place.Errorf("the log is damaged before its first state: %v", cause).Advise("there is nothing to play")
	}
	l.noteDamage(l.end, cause)
	return nil
}

func (l *Log) noteDamage(after time.Duration, cause error) {
	if !l.damaged || after < l.end {
		l.damaged, l.end = true, max(after, l.start)
		l.report(l.place.Warningf("the log is damaged after %s: %v", seconds(l.end), cause).Advise("it plays up to there"))
	}
}

func (l *Log) read(file string) (err error) {
	if l.database != nil {
		l.database.Close()
	}
	if l.database, err = openDatabase(file, "ro", "trusted_schema(0)", "busy_timeout(2000)"); err != nil {
		return err
	}
	if err := l.readVersions(); err != nil {
		return err
	}
	if err := l.readTopics(); err != nil {
		return err
	}
	var start, end sql.NullInt64
	err = l.database.QueryRow("SELECT (SELECT min(time_recv) FROM messages), (SELECT max(time_recv) FROM messages)").Scan(&start, &end)
	const latest = 1 << 62 // leaves room to add to a time
	switch l.start, l.end = time.Duration(start.Int64), time.Duration(end.Int64); {
	case err != nil:
		return err
	case !start.Valid:
		return unsupportedError("the log holds no message, so there is nothing to play")
	case l.start < 0 || l.end > latest:
		return unsupportedError("the log's times are out of range")
	}
	return l.findFirstState()
}

func (l *Log) findFirstState() error {
	if l.hasState = false; l.stateIDs == "" {
		return nil
	}
	c := l.newCursor(newTableau(), beginning)
	defer c.close()
	for !l.hasState && c.take(l.end) {
		l.hasState, l.firstState = l.topics[c.next.topic].isState(), c.at.time
	}
	return c.damage
}

// CheckWorld returns an error for a log that holds only topics, and so has no world to play or export.
func (l *Log) CheckWorld() error {
	if l.hasState {
		return nil
	}
	return problem.List{l.place.Errorf("the log holds no state of a world").Advise("`pergola log playback` publishes the topics of a log")}
}

func (l *Log) readVersions() error {
	// A view in a table's place could run for ever.
	var gazebos, ours int
	err := l.database.QueryRow(`SELECT count(*) FILTER (WHERE name IN ('migrations', 'message_types', 'topics', 'messages')),
		count(*) FILTER (WHERE name IN ('pergola_log', 'pergola_keyframes')) FROM sqlite_master WHERE type = 'table'`).Scan(&gazebos, &ours)
	if err != nil {
		return err
	}
	if gazebos != 4 {
		return unsupportedError("this is not a log: it lacks the tables of one")
	}
	var version string
	if err := l.database.QueryRow("SELECT to_version FROM migrations ORDER BY id DESC LIMIT 1").Scan(&version); err != nil {
		return err
	}
	if version != gazeboFormat {
		return unsupportedError(fmt.Sprintf("the log's tables are of version %.20q, and Pergola reads only %s", version, gazeboFormat))
	}
	if l.format = 0; ours == 2 {
		err = l.database.QueryRow("SELECT format, finished FROM pergola_log").Scan(&l.format, &l.finished)
	}
	if l.format > ownFormat {
		l.report(l.place.Warningf("the log is in format %d, of a later Pergola, and this one knows %d", l.format, ownFormat).
			Advise("it plays as one of Gazebo's would, and some of it may be missing"))
	}
	return err
}

func (l *Log) readTopics() error {
	rows, err := l.database.Query("SELECT t.id, t.name, m.name FROM topics t JOIN message_types m ON m.id = t.message_type_id")
	if err != nil {
		return err
	}
	defer rows.Close()
	l.topics = map[int64]topic{}
	var states []string
	for rows.Next() {
		var id int64
		var t topic
		if err := rows.Scan(&id, &t.name, &t.typeName); err != nil {
			return err
		}
		if l.topics[id] = t; t.isState() {
			states = append(states, strconv.FormatInt(id, 10))
		}
	}
	l.stateIDs = strings.Join(states, ",")
	return rows.Err()
}

// WorldSDF returns the <world> element that the recording began with, or nothing if the log lacks it.
func (l *Log) WorldSDF() string {
	for id, t := range l.topics {
		var data []byte
		var text msgs.StringMsg
		if t.isSDF() && l.database.QueryRow("SELECT message FROM messages WHERE id = 1 AND topic_id = ?", id).Scan(&data) == nil &&
			proto.Unmarshal(data, &text) == nil {
			return text.GetData()
		}
	}
	return ""
}
