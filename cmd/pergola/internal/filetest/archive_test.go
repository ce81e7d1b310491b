package filetest

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/statelog"
)

func TestAnArchivePastALimitIsRefusedWithNothingUnpacked(t *testing.T) {
	underMemoryCap(t, refuseArchives)
}

func refuseArchives(t *testing.T) {
	for want, write := range map[string]func(*os.File){
		"unpacks to more than 8 GiB":      func(file *os.File) { writeEntries(t, file, 9, 1<<30) },
		"has more than 100000 entries":    func(file *os.File) { writeEntries(t, file, 100_001, 0) },
		"more than 32 MiB of their names": func(file *os.File) { writeLongList(t, file) },
	} {
		scratch := t.TempDir()
		t.Setenv("TMPDIR", scratch)
		file, err := os.Create(filepath.Join(t.TempDir(), "log.zip"))
		must(t, err)
		write(file)
		must(t, file.Close())
		_, err = statelog.Open(t.Context(), file.Name(), func(p problem.Problem) { t.Error(p) })
		if text := fmt.Sprint(err); !strings.Contains(text, "log.zip") || !strings.Contains(text, want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if left, _ := os.ReadDir(scratch); len(left) > 0 {
			t.Errorf("%v is left behind", left)
		}
	}
}

// writeEntries leaves out the content, so only a reader that goes by the stated sizes can name the limit.
func writeEntries(t *testing.T, file io.Writer, count int, size uint64) {
	archive := zip.NewWriter(file)
	for i := range count {
		_, err := archive.CreateRaw(&zip.FileHeader{Name: strconv.Itoa(i), UncompressedSize64: size})
		must(t, err)
	}
	must(t, archive.Close())
}

// writeLongList writes a list of entries that fills over a gigabyte, as one of millions does.
// Here it is their comments that are long, so that the file can be mostly holes.
func writeLongList(t *testing.T, file *os.File) {
	const count, entrySize, commentLengthAt, commentLength = 20_000, 46, 32, 60_000
	entry := append([]byte("PK\x01\x02"), make([]byte, entrySize-4)...)
	binary.LittleEndian.PutUint16(entry[commentLengthAt:], commentLength)
	for i := range int64(count) {
		_, err := file.WriteAt(entry, i*(entrySize+commentLength))
		must(t, err)
	}
	end := bytes.NewBufferString("PK\x05\x06")
	must(t, binary.Write(end, binary.LittleEndian, struct {
		Disks, Counts [2]uint16
		Size, Offset  uint32
		CommentLength uint16
	}{Counts: [2]uint16{count, count}, Size: count * (entrySize + commentLength)}))
	_, err := file.WriteAt(end.Bytes(), count*(entrySize+commentLength))
	must(t, err)
}
