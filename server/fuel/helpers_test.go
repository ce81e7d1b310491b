package fuel

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pergola-sim/pergola/server/fuel/fueltest"
	"github.com/pergola-sim/pergola/server/problem"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// user is a home folder, and a server on the loopback interface.
type user struct {
	*fueltest.Server
	t   *testing.T
	env map[string]string

	mutex    sync.Mutex
	warnings problem.List
	progress []Progress
}

func newUser(t *testing.T) *user {
	t.Helper()
	return &user{Server: fueltest.NewServer(t), t: t, env: map[string]string{"HOME": t.TempDir()}}
}

// client returns a new client, as another process would have, that retries without delay.
func (u *user) client() *Client {
	c := NewClient(Options{
		Download: true,
		Getenv:   func(name string) string { return u.env[name] },
		Report:   func(p problem.Problem) { u.mutex.Lock(); defer u.mutex.Unlock(); u.warnings.Add(p) },
		Progress: func(p Progress) { u.mutex.Lock(); defer u.mutex.Unlock(); u.progress = append(u.progress, p) },
	})
	c.web.backoff = time.Microsecond
	return c
}

func (u *user) root() string { return filepath.Join(u.env["HOME"], ".gz", "fuel") }

// inCache returns a path below the test server's folder in the cache.
func (u *user) inCache(path string) string {
	return filepath.Join(u.root(), strings.Replace(strings.TrimPrefix(u.URL, "http://"), ":", "%3A", 1), path)
}

func (u *user) write(path, content string) {
	u.t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		u.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		u.t.Fatal(err)
	}
}

func parse(t *testing.T, text string) URL {
	t.Helper()
	u, err := ParseURL(text)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func (u *user) fetch(text string) (string, error) {
	u.t.Helper()
	return u.client().Fetch(u.t.Context(), parse(u.t, text))
}

func (u *user) wantFetch(text, cached string) {
	u.t.Helper()
	if got, err := u.fetch(text); got != u.inCache(cached) || err != nil {
		u.t.Fatalf("Fetch(%s) = %q, %v; want %q", text, got, err, u.inCache(cached))
	}
}

// wantFailure also checks that nothing is left in the home folder but locks.
func (u *user) wantFailure(err error, part string) {
	u.t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		u.t.Errorf("error = %v, want %q", err, part)
	}
	_ = filepath.WalkDir(u.env["HOME"], func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && filepath.Ext(path) != ".lock" && entry.Name() != "config.yaml" {
			u.t.Errorf("%s is left behind", path)
		}
		return nil
	})
}

func isArchive(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/storage/") }

func (u *user) archivesSent() (count int) {
	for _, r := range u.Requests() {
		if isArchive(r) {
			count++
		}
	}
	return count
}

func cone(version int) fueltest.Item {
	item := fueltest.Model("Acme", "Red Cone", `<model name="cone"/>`)
	item.Version, item.Files["meshes/Cone Tip.stl"] = version, "solid"
	return item
}
