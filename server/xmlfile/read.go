package xmlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// A pipe is a file too, as in `pergola sim <(xacro robot.xacro)`, but may never end.
const (
	maxPipeWait   = 30 * time.Second
	maxWriterWait = 2 * time.Second
)

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", maxBytes>>20)

func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.Mode()&fs.ModeNamedPipe != 0:
		return readPipe(path)
	case info.Mode()&(fs.ModeDevice|fs.ModeSocket) != 0:
		return nil, errors.New("it is a device or a socket, and not a plain file")
	case info.Size() > maxBytes:
		return nil, errTooLarge
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, maxBytes+1))
	return data.Bytes(), err
}

func readPipe(path string) ([]byte, error) {
	pipe, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer pipe.Close()
	start := time.Now()
	_ = pipe.SetReadDeadline(start.Add(maxPipeWait)) // Where there are no deadlines, a read gives EAGAIN.
	var data bytes.Buffer
	for limited := io.LimitReader(pipe, maxBytes+1); ; time.Sleep(time.Millisecond) {
		_, err := data.ReadFrom(limited)
		switch waited := time.Since(start); {
		case err == nil && data.Len() > 0:
			return data.Bytes(), nil
		case err == nil && waited > maxWriterWait:
			return nil, errors.New("it is a pipe to which nothing was written")
		case waited >= maxPipeWait:
			return nil, fmt.Errorf("it is a pipe that did not end within the limit of %v", maxPipeWait)
		case err != nil && !errors.Is(err, syscall.EAGAIN):
			return nil, err
		}
	}
}
