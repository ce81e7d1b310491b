package fuel

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/pergola-sim/pergola/server/internal/zipfile"
)

const (
	versionHeader = "X-Ign-Resource-Version"
	// workFolder, in the cache, holds locks and unfinished downloads. Gazebo never looks there.
	workFolder       = ".pergola"
	lockInterval     = 50 * time.Millisecond
	progressInterval = 100 * time.Millisecond
	maxLinkBytes     = 16 << 10
	maxArchiveBytes  = 2 << 30
)

// download puts a model or world in the cache, and returns its folder. It is
// unpacked elsewhere and renamed into place, so nobody finds half of one.
func (c *Client) download(ctx context.Context, u URL, refresh bool) (string, error) {
	d := &transfer{client: c, url: u, progress: Progress{URL: u.String(), Name: u.Title()}}
	d.tell()
	defer func() {
		d.progress.Done = true
		d.tell()
	}()
	work, unlock, err := c.cache().claim(ctx, u)
	if err != nil {
		return "", err
	}
	defer unlock()
	if folder, _ := c.cache().find(u); folder != "" && !refresh {
		return folder, nil // Whoever held the lock has brought it.
	}

	d.archive = filepath.Join(work, "archive.zip")
	if err := d.run(ctx); err != nil {
		return "", err
	}
	if folder, _ := c.cache().find(d.url); folder != "" {
		return folder, nil
	}
	draft := filepath.Join(work, "unpacked")
	if err := zipfile.Unpack(ctx, d.archive, draft); err != nil {
		return "", fmt.Errorf("%s.zip: %w", u.Title(), err)
	}
	if entryPoint(draft, u.Kind) == "" {
		return "", fmt.Errorf("%s.zip has no %s", u.Title(), map[Kind]string{Models: manifestName, Worlds: "SDF file"}[u.Kind])
	}
	if err := pointURIsAt(d.url, draft); err != nil {
		return "", err
	}
	return c.cache().install(d.url, draft)
}

// claim waits until nobody else downloads u, and returns an empty folder to work in.
func (c cache) claim(ctx context.Context, u URL) (work string, unlock func(), err error) {
	key := sha256.Sum256([]byte(strings.ToLower(unescape(u.host() + "/" + u.Owner + "/" + string(u.Kind) + "/" + u.Name))))
	work = filepath.Join(string(c), workFolder, fmt.Sprintf("%x", key[:12]))
	if err := os.MkdirAll(filepath.Dir(work), 0o755); err != nil {
		return "", nil, fmt.Errorf("the cache cannot be written: %w; set %s to a folder that can", err, cacheVariable)
	}
	lock := flock.New(work + ".lock")
	if _, err := lock.TryLockContext(ctx, lockInterval); err != nil {
		return "", nil, err
	}
	unlock = func() {
		// What stays behind is removed by the next claim.
		_ = os.RemoveAll(work)
		_ = lock.Unlock()
	}
	if err := errors.Join(os.RemoveAll(work), os.Mkdir(work, 0o755)); err != nil {
		unlock()
		return "", nil, err
	}
	return work, unlock, nil
}

// install moves a finished draft to the folder of u's version.
func (c cache) install(u URL, draft string) (string, error) {
	folder := filepath.Join(c.home(u), u.version())
	if entryPoint(folder, u.Kind) != "" {
		return folder, nil // Gazebo, which takes no lock, has brought it meanwhile.
	}
	// Anything else there is what is left of a download that Gazebo did not finish.
	if err := errors.Join(os.RemoveAll(folder), os.MkdirAll(filepath.Dir(folder), 0o755)); err != nil {
		return "", err
	}
	return folder, os.Rename(draft, folder)
}

// transfer is the fetching of one archive.
type transfer struct {
	client *Client
	// url gains its version from the server's reply.
	url      URL
	archive  string
	progress Progress
	told     time.Time
}

// run saves the archive, unless the cache turns out to have that version.
func (t *transfer) run(ctx context.Context) error {
	u := t.url
	address := endpoint(u.Server, u.Owner, string(u.Kind), u.Name, u.version(), u.Name+".zip") + "?link=true"
	link := ""
	err := t.client.web.get(ctx, address, "*/*", true, func(reply *http.Response) error {
		t.url.Version = cmp.Or(u.Version, versionOf(reply), 1)
		if t.client.IsCached(t.url) {
			return nil
		}
		if kind, _, _ := mime.ParseMediaType(reply.Header.Get("Content-Type")); kind != "text/plain" {
			return t.save(reply)
		}
		text, err := readAtMost(reply.Body, maxLinkBytes)
		if link = strings.TrimSpace(string(text)); err == nil && !serverPattern.MatchString(link) {
			err = fmt.Errorf("the server answers %.60q, which is neither an archive nor a link", link)
		}
		return err
	})
	if err != nil || link == "" {
		return err
	}
	return t.client.web.get(ctx, link, "*/*", false, t.save)
}

// versionOf returns the version that the earliest reply in a chain of redirects gives, or zero.
func versionOf(reply *http.Response) (version int) {
	for ; reply != nil; reply = reply.Request.Response {
		if number, err := strconv.Atoi(reply.Header.Get(versionHeader)); err == nil && number > 0 {
			version = number
		}
	}
	return version
}

func (t *transfer) save(reply *http.Response) error {
	tooLarge := fmt.Errorf("the archive is larger than the limit of %d GiB", maxArchiveBytes>>30)
	if reply.ContentLength > maxArchiveBytes {
		return tooLarge
	}
	file, err := os.Create(t.archive)
	if err != nil {
		return err
	}
	t.progress.Received, t.progress.Total = 0, max(0, reply.ContentLength)
	t.tell()
	size, err := io.Copy(io.MultiWriter(file, t), io.LimitReader(reply.Body, maxArchiveBytes+1))
	if size > maxArchiveBytes {
		err = tooLarge
	}
	return cmp.Or(err, file.Close())
}

// Write counts the bytes received.
func (t *transfer) Write(data []byte) (int, error) {
	if t.progress.Received += int64(len(data)); time.Since(t.told) >= progressInterval {
		t.tell()
	}
	return len(data), nil
}

func (t *transfer) tell() {
	t.told = time.Now()
	t.client.tell(t.progress)
}
