package statelog

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/flate"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/pergola-sim/pergola/server/internal/zipfile"
)

// A zip file's entries each begin with a header of their own, so they can be found without the list at its end.
const (
	entryMagic                                    = "PK\x03\x04"
	entryHeaderSize                               = 30
	methodOffset, nameSizeOffset, extraSizeOffset = 8, 26, 28
	deflated                                      = 8
	// maxRescueGrowth is far more than a log grows by, and far less than a bomb does.
	maxRescueGrowth = 100
)

// rescue unpacks what is left of the database in an archive that is cut off, or else returns cause.
func (l *Log) rescue(ctx context.Context, archive string, cause error) (string, error) {
	file, err := os.Open(archive)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	content := bufio.NewReaderSize(file, 1<<18) // It holds any header.
	if err != nil || !skipToDatabase(ctx, content) {
		return "", cause
	}
	target, err := l.scratchPath("rescued.tlog")
	if err != nil {
		return "", err
	}
	rescued, err := os.Create(target)
	if err != nil {
		return "", err
	}
	limit := min(maxRescueGrowth*info.Size(), zipfile.MostUnpacked(info.Size()))
	// The reading is expected to fail, where the archive ends.
	size, err := io.Copy(rescued, io.LimitReader(flate.NewReader(content), limit))
	if closing := rescued.Close(); closing != nil || errors.As(err, new(*fs.PathError)) {
		return "", cmp.Or(closing, err)
	}
	if size == 0 {
		return "", cause
	}
	l.report(l.place.Warningf("the archive is cut off at byte %d, so only its %s is read, without any resources", info.Size(), FileName).
		Advise("copy it again, if the original is whole"))
	return target, nil
}

// skipToDatabase reports whether it has reached the database's compressed content.
func skipToDatabase(ctx context.Context, content *bufio.Reader) bool {
	for ctx.Err() == nil {
		header, err := content.Peek(entryHeaderSize)
		if err != nil {
			return false
		}
		field := func(offset int) int { return int(binary.LittleEndian.Uint16(header[offset:])) }
		if bytes.HasPrefix(header, []byte(entryMagic)) && field(methodOffset) == deflated {
			nameEnd, extra := entryHeaderSize+field(nameSizeOffset), field(extraSizeOffset)
			if named, err := content.Peek(nameEnd); err == nil && path.Base(string(named[entryHeaderSize:])) == FileName {
				_, err = content.Discard(nameEnd + extra)
				return err == nil
			}
		}
		_, _ = content.Discard(1) // It has been peeked at.
	}
	return false
}
