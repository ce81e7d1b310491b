// Package fuel fetches models and worlds from Fuel servers into the cache that
// Pergola shares with Gazebo, ~/.gz/fuel.
package fuel

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/pergola-sim/pergola/server/problem"
)

const (
	// maxDownloads run at once.
	maxDownloads = 4
	// maxDependencyDepth ends a chain of dependencies that a server makes up as it goes.
	maxDependencyDepth = 16
	// failureMemory is how long a failure is repeated without asking the server
	// again. A world may name one model a hundred times.
	failureMemory = 15 * time.Second
)

// ErrOffline is the cause of an error when a server would have to be asked, and may not be.
var ErrOffline = errors.New("downloads are off")

// Options configure a Client. With the zero value it only reads the cache.
type Options struct {
	// Download allows requests to servers, unless PERGOLA_OFFLINE is set.
	Download bool
	// Getenv reads HOME, GZ_FUEL_CACHE_PATH and PERGOLA_OFFLINE. Nil means os.Getenv.
	Getenv func(name string) string
	// Progress follows the downloads. It is called from any goroutine, one call at a time. It may be nil.
	Progress func(Progress)
	// Report gets the warnings: a faulty config.yaml, a dependency that is left out. It may be nil.
	Report problem.Reporter
}

// Progress says how far one download has come.
type Progress struct {
	// URL identifies the download, and Name is for showing.
	URL, Name string
	// Total is zero until the size is known. Both are in bytes.
	Received, Total int64
	// Done is set in the last call for a download, whether or not it worked.
	Done bool
}

// Client finds things in the cache and on servers. Goroutines may share it, and processes its cache.
type Client struct {
	options  Options
	settings func() settings
	web      *web
	slots    chan struct{}

	progressMutex sync.Mutex
	failures      memory
}

// NewClient returns a client. It reads nothing until it is first used.
func NewClient(options Options) *Client {
	if options.Getenv == nil {
		options.Getenv = os.Getenv
	}
	if options.Report == nil {
		options.Report = func(problem.Problem) {}
	}
	if offline := options.Getenv("PERGOLA_OFFLINE"); offline != "" && offline != "0" {
		options.Download = false
	}
	c := &Client{options: options, slots: make(chan struct{}, maxDownloads)}
	c.settings = sync.OnceValue(func() settings {
		s, problems := readSettings(options.Getenv)
		options.Report.All(problems)
		return s
	})
	c.web = newWeb(func(address string) string { return c.settings().tokens[origin(address)] })
	return c
}

// CanDownload reports whether the client may ask servers.
func (c *Client) CanDownload() bool { return c.options.Download }

// Servers returns those of config.yaml, and then DefaultServer.
func (c *Client) Servers() []string { return slices.Clone(c.settings().servers) }

func (c *Client) cache() cache { return cache(c.settings().cache) }

// CacheFolder returns where the versions of a model or world are kept, or "" if there is no cache.
func (c *Client) CacheFolder(u URL) string {
	if c.cache() == "" {
		return ""
	}
	return c.cache().home(u)
}

// IsCached reports whether Fetch can answer without a server.
func (c *Client) IsCached(u URL) bool {
	folder, _ := c.cache().find(u)
	return folder != ""
}

// Fetch returns a model's folder, a world's SDF file, or one file of either. It
// downloads the whole, with its dependencies, only if the cache lacks it: tip
// means the highest version there. If the server or the model has no such thing,
// the error matches fs.ErrNotExist.
//
// A dependency that cannot be had is only a warning, since it may not be needed.
func (c *Client) Fetch(ctx context.Context, u URL) (string, error) {
	path, err := c.fetch(ctx, u, false, 0)
	if path == "" || err == nil {
		return path, err
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	c.options.Report(problem.Place{}.Warningf("%v", err))
	return path, nil
}

// Update is like Fetch, but for tip it asks the server whether there is a newer
// version. If only a dependency fails, it returns both the path and an error.
func (c *Client) Update(ctx context.Context, u URL) (string, error) { return c.fetch(ctx, u, true, 0) }

func (c *Client) fetch(ctx context.Context, u URL, update bool, depth int) (path string, err error) {
	if err := u.check(); err != nil {
		return "", err
	}
	if u.Kind != Models && u.Kind != Worlds {
		return "", fmt.Errorf("%s is neither a model nor a world", u)
	}
	folder, _ := c.cache().find(u)
	isNew := folder == ""
	if refresh := update && u.Version == 0; isNew || refresh {
		if folder, err = c.obtain(ctx, u.whole(), refresh); err != nil {
			return "", fmt.Errorf("cannot download %s: %w", u.whole(), err)
		}
	}
	if path = within(folder, u); path == "" {
		return "", missingError(fmt.Sprintf("%s has no file %q", folder, unescape(u.File)))
	}
	if isNew || update {
		if err := c.fetchDependencies(ctx, folder, depth); err != nil {
			return path, fmt.Errorf("%s lacks a dependency: %w", u.Title(), err)
		}
	}
	return path, nil
}

// obtain downloads, unless that is forbidden or has only just failed.
func (c *Client) obtain(ctx context.Context, u URL, refresh bool) (string, error) {
	if !c.options.Download {
		return "", ErrOffline
	}
	if c.cache() == "" {
		return "", fmt.Errorf("there is no place for a cache; set HOME or %s", cacheVariable)
	}
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if err := c.failures.recall(u.String(), u.Server); err != nil {
		return "", err
	}
	folder, err := c.download(ctx, u, refresh)
	switch {
	case ctx.Err() != nil && err != nil:
		return "", ctx.Err()
	case isUnreachable(err):
		c.failures.keep(u.Server, err)
	case err != nil:
		c.failures.keep(u.String(), err)
	}
	return folder, err
}

func (c *Client) fetchDependencies(ctx context.Context, folder string, depth int) error {
	var fetches sync.WaitGroup
	uris := dependencies(folder)
	failures := make([]error, len(uris))
	for i, uri := range uris {
		switch u, err := ParseURL(uri); {
		case err != nil: // A dependency such as model://name is for the search paths to find.
		case depth >= maxDependencyDepth:
			failures[i] = fmt.Errorf("%s is more than %d dependencies deep", u, maxDependencyDepth)
		default:
			fetches.Go(func() { _, failures[i] = c.fetch(ctx, u, false, depth+1) })
		}
	}
	fetches.Wait()
	return errors.Join(failures...)
}

func (c *Client) tell(progress Progress) {
	if c.options.Progress != nil {
		c.progressMutex.Lock()
		defer c.progressMutex.Unlock()
		c.options.Progress(progress)
	}
}

// memory holds recent failures by URL or by server.
type memory struct {
	mutex   sync.Mutex
	entries map[string]failure
}

type failure struct {
	err  error
	when time.Time
}

func (m *memory) keep(key string, err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.entries == nil {
		m.entries = map[string]failure{}
	}
	m.entries[key] = failure{err, time.Now()}
}

func (m *memory) recall(keys ...string) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, key := range keys {
		if entry := m.entries[key]; time.Since(entry.when) < failureMemory {
			return entry.err
		}
		delete(m.entries, key)
	}
	return nil
}

type missingError string

func (e missingError) Error() string { return string(e) }
func (missingError) Unwrap() error   { return fs.ErrNotExist }
