package fuel

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server/fuel/fueltest"
)

// sendHalf begins an archive and does not finish it.
func sendHalf(w http.ResponseWriter) {
	w.Header().Set("Content-Length", "1000")
	_, _ = w.Write(make([]byte, 500))
	_ = http.NewResponseController(w).Flush()
}

func TestPassingFaultsAreRetriedABoundedNumberOfTimes(t *testing.T) {
	for message, fault := range map[string]http.HandlerFunc{
		"503": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusServiceUnavailable)
		},
		"cut off": func(w http.ResponseWriter, _ *http.Request) { sendHalf(w) },
		"EOF":     func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		t.Run(message, func(t *testing.T) {
			u := newUser(t)
			url := u.Add(cone(1))
			var faults atomic.Int32
			faults.Store(maxRetries + 1 + maxRetries)
			u.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
				if !isArchive(r) || faults.Add(-1) < 0 {
					return false
				}
				fault(w, r)
				return true
			})
			_, err := u.fetch(url)
			u.wantFailure(err, message)
			if sent := u.archivesSent(); sent != maxRetries+1 {
				t.Errorf("%d attempts, want %d", sent, maxRetries+1)
			}
			u.wantFetch(url, "acme/models/red cone/1")
		})
	}
}

func TestASilentServerIsGivenUp(t *testing.T) {
	u := newUser(t)
	u.Intercept(func(_ http.ResponseWriter, r *http.Request) bool { <-r.Context().Done(); return true })
	c := u.client()
	c.web.patience = 10 * time.Millisecond
	_, err := c.Fetch(t.Context(), parse(t, u.Add(cone(1))))
	u.wantFailure(err, "timeout")
}

func TestCancellingLeavesNothingAndIsNotRemembered(t *testing.T) {
	u := newUser(t)
	url, c := parse(t, u.Add(cone(1))), u.client()
	ctx, cancel := context.WithCancel(t.Context())
	u.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if !isArchive(r) || ctx.Err() != nil {
			return false
		}
		sendHalf(w)
		cancel()
		<-r.Context().Done()
		return true
	})
	_, err := c.Fetch(ctx, url)
	u.wantFailure(err, context.Canceled.Error())
	if _, err := c.Fetch(t.Context(), url); err != nil {
		t.Error(err)
	}
}

func TestAMissingModelIsAskedForOnce(t *testing.T) {
	u := newUser(t)
	c := u.client()
	for range 3 {
		if _, err := c.Fetch(t.Context(), parse(t, u.URL+"/1.0/Acme/models/absent")); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("error = %v, want ErrNotExist", err)
		}
	}
	if asked := len(u.Requests()); asked != 1 {
		t.Errorf("%d requests, want 1", asked)
	}
}

func TestAServerThatIsDownIsAnError(t *testing.T) {
	u := newUser(t)
	gone := httptest.NewServer(http.NotFoundHandler())
	gone.Close()
	_, err := u.fetch(gone.URL + "/1.0/Acme/models/a")
	u.wantFailure(err, "cannot download "+gone.URL)
}

// zipOf returns an archive with a model.config and one more entry, stored as its header says.
func zipOf(t *testing.T, header zip.FileHeader, mode fs.FileMode) []byte {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	_, first := archive.Create("model.config")
	header.SetMode(mode)
	_, second := archive.CreateRaw(&header)
	if err := errors.Join(first, second, archive.Close()); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestABadArchiveIsNamedAndLeavesNothing(t *testing.T) {
	for want, archive := range map[string][]byte{
		"Red Cone.zip: the archive is damaged":      []byte("not a zip"),
		"Red Cone.zip has no model.config":          fueltest.Zip(map[string]string{"model.sdf": ""}),
		`"../../../outside": it leads out`:          zipOf(t, zip.FileHeader{Name: "../../../outside"}, 0o644),
		`"a\\..\\..\\outside": it leads out`:        zipOf(t, zip.FileHeader{Name: `a\..\..\outside`}, 0o644),
		`"link": it is a link`:                      zipOf(t, zip.FileHeader{Name: "link"}, fs.ModeSymlink),
		"Red Cone.zip: the archive unpacks to more": zipOf(t, zip.FileHeader{Name: "huge", UncompressedSize64: 1 << 63}, 0o644),
		`"mesh": zip: checksum error`:               zipOf(t, zip.FileHeader{Name: "mesh", CRC32: 1}, 0o644),
	} {
		u := newUser(t)
		u.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header()["Content-Type"] = nil // No type at all means an archive.
			_, _ = w.Write(archive)
			return true
		})
		_, err := u.fetch(u.Add(cone(1)))
		u.wantFailure(err, want)
	}
}

func TestAnAbsoluteNameLandsInsideTheModel(t *testing.T) {
	u := newUser(t)
	item, outside := cone(1), filepath.ToSlash(filepath.Join(t.TempDir(), "file"))
	item.Files[strings.TrimPrefix(outside, filepath.VolumeName(outside))] = ""
	u.wantFetch(u.Add(item), "acme/models/red cone/1")
	if _, err := os.Stat(outside); err == nil {
		t.Errorf("%s was written", outside)
	}
}

func TestATokenGoesOnlyToItsOwnServer(t *testing.T) {
	u, other := newUser(t), fueltest.NewServer(t)
	private := cone(4)
	private.Token = "s3cret"
	url := u.Add(private)
	_, err := u.fetch(url)
	u.wantFailure(err, "private-token in ~/.gz/fuel/config.yaml")

	u.write(filepath.Join(u.root(), "config.yaml"), "servers:\n  - url: "+u.URL+"/\n    private-token: s3cret\n")
	u.wantFetch(url, "acme/models/red cone/4")

	elsewhere := other.Add(fueltest.Model("Acme", "moved", ""))
	u.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set(versionHeader, "7")
		http.Redirect(w, r, other.URL+r.RequestURI, http.StatusFound)
		return true
	})
	u.wantFetch(u.URL+"/1.0/Acme/models/moved", "acme/models/moved/7")
	if _, err := u.fetch(elsewhere); err != nil {
		t.Fatal(err)
	}
	for _, r := range append(other.Requests(), u.Requests()...) {
		if r.Header.Get(tokenHeader) != "" && (isArchive(r) || "http://"+r.Host != u.URL) {
			t.Errorf("the token went to %s%s", r.Host, r.RequestURI)
		}
	}
}

func TestAHugeSDFFileIsNotReadIntoMemory(t *testing.T) {
	u := newUser(t)
	path := filepath.Join(u.root(), "model.sdf")
	u.write(path, "")
	if err := os.Truncate(path, 129<<20); err != nil {
		t.Fatal(err)
	}
	if err := pointURIsAt(URL{}, u.root()); err == nil || !strings.Contains(err.Error(), "model.sdf is larger") {
		t.Errorf("error = %v", err)
	}
}
