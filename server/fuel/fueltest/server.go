// Package fueltest is a Fuel server on the loopback interface, for tests.
package fueltest

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// pageSize is small, so that any list has several pages.
const pageSize = 2

// Item is one version of a model or a world.
type Item struct {
	Owner, Name string
	// Kind is "models" if empty, and Version 1 if zero.
	Kind    string
	Version int
	// Collection is that of the owner's which holds the item, if any.
	Collection string
	// Token, if set, must come with a request for the item.
	Token string
	// Files maps names in the archive to their content.
	Files map[string]string
}

// Model returns an item whose model.sdf holds content inside <sdf>.
func Model(owner, name, content string) Item {
	return Item{Owner: owner, Name: name, Files: map[string]string{
		"model.config": fmt.Sprintf(`<model><name>%s</name><sdf version="1.11">model.sdf</sdf></model>`, name),
		"model.sdf":    `<sdf version="1.11">` + content + `</sdf>`,
	}}
}

// Server speaks Fuel's protocol. Like the real one, it answers a download with a link to the archive.
type Server struct {
	// URL is the scheme and the host.
	URL string

	mutex     sync.Mutex
	items     []Item
	requests  []*http.Request
	intercept func(http.ResponseWriter, *http.Request) bool
}

// NewServer starts a server that ends with the test.
func NewServer(t testing.TB) *Server {
	t.Helper()
	s := &Server{}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /1.0/{kind}", s.list)
	routes.HandleFunc("GET /1.0/{owner}/{kind}", s.list)
	routes.HandleFunc("GET /1.0/{owner}/collections/{collection}/{kind}", s.list)
	routes.HandleFunc("GET /1.0/{owner}/{kind}/{name}/{version}/{archive}", s.link)
	routes.HandleFunc("GET /storage/{index}", s.archive)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		s.requests = append(s.requests, r.Clone(r.Context()))
		intercept := s.intercept
		s.mutex.Unlock()
		if intercept == nil || !intercept(w, r) {
			routes.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(web.Close)
	s.URL = web.URL
	return s
}

// Add offers an item, and returns its URL with no version.
func (s *Server) Add(item Item) string {
	item.Kind, item.Version = cmp.Or(item.Kind, "models"), cmp.Or(item.Version, 1)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.items = append(s.items, item)
	return strings.Join([]string{s.URL, "1.0", item.Owner, item.Kind, item.Name}, "/")
}

// Intercept lets handle see each request first. If it returns true, it has answered.
func (s *Server) Intercept(handle func(http.ResponseWriter, *http.Request) bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.intercept = handle
}

// Requests returns those received so far. Archives are under /storage/.
func (s *Server) Requests() []*http.Request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) offered() []Item {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.items)
}

// matches compares an item with whichever parts a request's path has.
func matches(item Item, r *http.Request) bool {
	is := func(part, value string) bool { return strings.EqualFold(cmp.Or(r.PathValue(part), value), value) }
	return is("owner", item.Owner) && is("kind", item.Kind) && is("name", item.Name) && is("collection", item.Collection)
}

func (s *Server) list(w http.ResponseWriter, r *http.Request) {
	type entry struct {
		Owner   string `json:"owner"`
		Name    string `json:"name"`
		Version int    `json:"version"`
	}
	var entries []entry
	for _, item := range s.offered() {
		if matches(item, r) && strings.Contains(strings.ToLower(item.Name), strings.ToLower(r.FormValue("q"))) {
			entries = append(entries, entry{item.Owner, item.Name, item.Version})
		}
	}
	page, _ := strconv.Atoi(r.FormValue("page"))
	first := pageSize * max(0, page-1)
	if first > 0 && first >= len(entries) {
		http.NotFound(w, r)
		return
	}
	_ = json.NewEncoder(w).Encode(entries[first:min(first+pageSize, len(entries))])
}

func (s *Server) link(w http.ResponseWriter, r *http.Request) {
	items, chosen, version := s.offered(), -1, r.PathValue("version")
	for i, item := range items {
		newer := chosen < 0 || item.Version > items[chosen].Version
		if matches(item, r) && (version == strconv.Itoa(item.Version) || version == "tip" && newer) {
			chosen = i
		}
	}
	switch {
	case chosen < 0 || r.PathValue("archive") != r.PathValue("name")+".zip":
		http.NotFound(w, r)
	case items[chosen].Token != "" && items[chosen].Token != r.Header.Get("Private-token"):
		w.WriteHeader(http.StatusUnauthorized)
	default:
		w.Header().Set("X-Ign-Resource-Version", strconv.Itoa(items[chosen].Version))
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		fmt.Fprintf(w, "%s/storage/%d", s.URL, chosen)
	}
}

func (s *Server) archive(w http.ResponseWriter, r *http.Request) {
	items := s.offered()
	index, err := strconv.Atoi(r.PathValue("index"))
	if err != nil || index < 0 || index >= len(items) {
		http.NotFound(w, r)
		return
	}
	data := Zip(items[index].Files)
	w.Header().Set("Content-Type", "binary/octet-stream")
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	_, _ = w.Write(data)
}

// Zip returns an archive of some files, by name.
func Zip(files map[string]string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if entry, err := archive.Create(name); err == nil {
			_, _ = io.WriteString(entry, files[name]) // Memory takes any write.
		}
	}
	_ = archive.Close()
	return data.Bytes()
}
