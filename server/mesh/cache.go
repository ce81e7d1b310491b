package mesh

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/pergola-sim/pergola/server/problem"
)

// fileCache holds what has been made of files. Different files are parsed at the
// same time, and whoever asks for one that is being parsed waits for it.
type fileCache[T any] struct {
	mutex   sync.Mutex
	entries map[string]cacheEntry[T]
}

type cacheEntry[T any] struct {
	stamp stamp
	value func() (T, error)
}

// stamp tells one version of a file from the next. With the mode, one that has become readable is tried again.
type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

func (c *fileCache[T]) get(path string, parse func(path string, data []byte) (T, error)) (T, error) {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	info, err := statFile(path)
	if err != nil {
		var none T
		return none, err
	}
	now := stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
	c.mutex.Lock()
	entry, known := c.entries[path]
	if !known || entry.stamp != now {
		if c.entries == nil {
			c.entries = map[string]cacheEntry[T]{}
		}
		entry = cacheEntry[T]{now, sync.OnceValues(func() (T, error) { return parseFile(path, parse) })}
		c.entries[path] = entry
	}
	c.mutex.Unlock()
	return entry.value()
}

// parseFile turns a reader's panic into an error, so that no file ends the simulator.
func parseFile[T any](path string, parse func(path string, data []byte) (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the reader failed, which is a fault in Pergola: %v", cause)
		}
		err = locate(problem.Place{File: path}, err)
	}()
	data, err := readFile(path)
	if err != nil {
		return value, err
	}
	return parse(path, data)
}
