package mesh

import (
	"fmt"
	"path/filepath"
	"sync"

	"github.com/pergola-sim/pergola/server/problem"
)

// fileCache holds what has been made of files. Different files are parsed at the
// same time, and whoever asks for one that is being parsed waits for it.
type fileCache[T any] struct {
	mutex   sync.Mutex
	entries map[string]*cacheEntry[T]
}

type cacheEntry[T any] struct {
	stamp stamp
	value func() (T, error)
}

func (c *fileCache[T]) get(path string, parse func(path string, data []byte) (T, error)) (T, error) {
	return c.getUnless(func(T) bool { return false }, path, parse)
}

// getUnless also parses a file again, though it has not changed, if what was made of it is outdated.
func (c *fileCache[T]) getUnless(outdated func(T) bool, path string, parse func(path string, data []byte) (T, error)) (T, error) {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	info, err := statFile(path)
	if err != nil {
		var none T
		return none, err
	}
	fresh := &cacheEntry[T]{stampOf(info), sync.OnceValues(func() (T, error) { return parseFile(path, parse) })}
	entry := c.offer(path, fresh, nil)
	if value, err := entry.value(); entry == fresh || !outdated(value) {
		return value, err
	}
	return c.offer(path, fresh, entry).value()
}

// offer returns a file's entry. That becomes fresh if it was missing, of another version, or stale.
func (c *fileCache[T]) offer(path string, fresh, stale *cacheEntry[T]) *cacheEntry[T] {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if entry := c.entries[path]; entry != nil && entry != stale && entry.stamp == fresh.stamp {
		return entry
	}
	if c.entries == nil {
		c.entries = map[string]*cacheEntry[T]{}
	}
	c.entries[path] = fresh
	return fresh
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
