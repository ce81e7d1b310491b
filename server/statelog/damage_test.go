package statelog_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/statelog"
)

// expectPlaysUpTo plays a damaged log of the yard, which must end between two times and say where.
func expectPlaysUpTo(t *testing.T, folder string, least, most time.Duration) {
	t.Helper()
	described, problems := info(t, folder)
	end := described.End
	where := fmt.Sprintf("damaged after %v s", float64(end/ms)/1000)
	if !described.Damaged || end < least || end > most || !strings.Contains(problems.Error(), where) {
		t.Fatalf("the log ends at %v, want from %v to %v; the problems are:\n%v", end, least, most, problems)
	}
	f := play(t, folder)
	seek(t, f, end-20*ms)
	if f.Step(100); f.SimTime() != end {
		t.Errorf("it played to %v, want %v", f.SimTime(), end)
	}
	expectAt(t, f, "crate", spatial.V(0, -5, 20-fallen(float64(end/ms-200))))
	f.Expect(where)
}

func TestADamagedLogPlaysUpToTheDamage(t *testing.T) {
	// It is long enough for SQLite to reach its first rows through pages at its end.
	const length = 5000 * ms
	whole, err := os.ReadFile(filepath.Join(yardLog(t, int(length/ms)), statelog.FileName))
	must(t, err)
	spoilt := func(content []byte) string {
		folder := t.TempDir()
		write(t, filepath.Join(folder, statelog.FileName), content)
		return folder
	}
	t.Run("cut off", func(t *testing.T) {
		expectPlaysUpTo(t, spoilt(whole[:len(whole)/4+123]), length*20/100, length*26/100)
		expectPlaysUpTo(t, spoilt(whole[:len(whole)-100]), length*98/100, length)
	})
	t.Run("a zip file that is cut off", func(t *testing.T) {
		f := record(t, yard, statelog.Options{Compress: true, Resources: true})
		runYard(f, 1500, false)
		path := finish(f) + ".zip"
		packed, err := os.ReadFile(path)
		must(t, err)
		write(t, path, packed[:len(packed)/2])
		described, _ := info(t, path)
		if !described.Damaged || described.End < 500*ms || described.End > 1000*ms {
			t.Fatalf("half of the archive gives %+v", described)
		}
		played := play(t, path)
		played.Step(2000)
		expectAt(t, played, "crate", spatial.V(0, -5, 20-fallen(float64(described.End/ms-200))))
		played.Expect("the archive is cut off at byte", "the log is damaged after")
	})
	t.Run("a hole", func(t *testing.T) {
		holed := bytes.Clone(whole)
		clear(holed[len(whole)/4:][:5*4096])
		expectPlaysUpTo(t, spoilt(holed), length*18/100, length*26/100)
	})
	t.Run("a malformed state", func(t *testing.T) {
		folder := spoilt(whole)
		query(t, folder, "UPDATE messages SET message = substr(message, 1, 30) WHERE time_recv = ?", int64(1234*ms))
		expectPlaysUpTo(t, folder, 1233*ms, 1233*ms)
	})
}

func TestWhatIsNotALogIsRefusedWithAReason(t *testing.T) {
	whole, err := os.ReadFile(filepath.Join(sample, statelog.FileName))
	must(t, err)
	var escaping bytes.Buffer
	archive := zip.NewWriter(&escaping)
	_, err = archive.Create("../state.tlog")
	must(t, err)
	must(t, archive.Close())
	for _, c := range []struct {
		file       string
		content    []byte
		sql, words string
	}{
		{"other.txt", nil, "", "it has no state.tlog"},
		{"state.tlog", nil, "", "the log is empty"},
		{"state.tlog", []byte("<sdf/>"), "", "cannot be read as an SQLite file"},
		{"state.tlog", whole[:5000], "", "damaged before its first state"},
		{"state.tlog", whole, "DELETE FROM messages", "holds no message"},
		{"state.tlog", whole, "UPDATE migrations SET to_version = '7.0.0'", `version "7.0.0"`},
		{"state.tlog", whole, "UPDATE messages SET time_recv = -time_recv", "out of range"},
		{"state.tlog", whole, "DROP TABLE topics; CREATE VIEW topics AS WITH RECURSIVE r(id) AS (SELECT 1 UNION SELECT id+1 FROM r) SELECT * FROM r", "lacks the tables"},
		{"log.zip", whole, "", "the archive is damaged"},
		{"log.zip", escaping.Bytes(), "", "leads out of the folder"},
	} {
		path, scratch := t.TempDir(), t.TempDir()
		t.Setenv("TMPDIR", scratch)
		if write(t, filepath.Join(path, c.file), c.content); c.sql != "" {
			query(t, path, c.sql)
		}
		if c.file == "log.zip" {
			path = filepath.Join(path, c.file)
		}
		_, err := statelog.Open(t.Context(), path, func(p problem.Problem) { t.Error(p) })
		if left, _ := os.ReadDir(scratch); err == nil || !strings.Contains(err.Error(), c.words) || !strings.HasPrefix(err.Error(), path) || len(left) > 0 {
			t.Errorf("the error is %v, want one with %q; the temporary files are %v", err, c.words, left)
		}
	}
}

func TestALogOfALaterFormatPlaysWithAWarning(t *testing.T) {
	folder := yardLog(t, 100)
	query(t, folder, "UPDATE pergola_log SET format = 99")
	f := play(t, folder)
	f.Step(100)
	expectAt(t, f, "ball", spatial.V(5, 0, 10-fallen(100)))
	f.Expect("format 99, of a later Pergola")
}

// FuzzFile overwrites some bytes of the sample, and cuts it off.
func FuzzFile(f *testing.F) {
	whole, err := os.ReadFile(filepath.Join(sample, statelog.FileName))
	must(f, err)
	for at := 16; at < len(whole); at += 4093 {
		f.Add(uint16(at), []byte{0xff, 0x0d, 0, 0xff, 0xff, 0xff}, uint16(at%3*1000))
	}
	f.Fuzz(func(t *testing.T, at uint16, patch []byte, cut uint16) {
		content := bytes.Clone(whole)
		copy(content[int(at)%len(content):], patch)
		folder := t.TempDir()
		write(t, filepath.Join(folder, statelog.FileName), content[:len(content)-int(cut)%len(content)])
		log, err := statelog.Open(t.Context(), folder, func(problem.Problem) {})
		if err != nil {
			return
		}
		defer log.Close()
		described, err := log.Info(t.Context())
		if err != nil || described.End < described.Start {
			t.Errorf("the log is %+v: %v", described, err)
		}
		if log.CheckWorld() == nil {
			must(t, log.Export(t.Context(), new(bytes.Buffer), statelog.Selection{}))
		}
	})
}
