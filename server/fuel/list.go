package fuel

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const maxPageBytes = 16 << 20

// Query chooses what to list.
type Query struct {
	// Server is empty for the first of the client's Servers.
	Server string
	// Kind is Models or Worlds. Empty means Models.
	Kind Kind
	// Owner, and one of that owner's collections, narrow the list.
	Owner, Collection string
	// Search is words for the server to look for.
	Search string
}

// Listing describes a model or a world.
type Listing struct {
	// URL has the newest version.
	URL         URL
	Description string
	Tags        []string
	// Size is that of the archive in bytes, or zero if it is not known.
	Size int64
	// Path is its folder in the cache, or empty.
	Path string
}

// entry is one element of a server's list.
type entry struct {
	Name        string   `json:"name"`
	Owner       string   `json:"owner"`
	Version     int      `json:"version"`
	Description string   `json:"description"`
	Tags        []string `json:"tags"`
	Size        int64    `json:"filesize"`
}

// List asks a server, a page at a time as the loop goes on. An error ends it.
func (c *Client) List(ctx context.Context, query Query) iter.Seq2[Listing, error] {
	return func(yield func(Listing, error) bool) {
		query.Server = strings.TrimRight(cmp.Or(query.Server, c.Servers()[0]), "/")
		query.Kind = cmp.Or(query.Kind, Models)
		seen := map[URL]bool{}
		// A page with nothing new is the last, even from a server that ignores the page's number.
		for page, known := 1, -1; known < len(seen); page++ {
			known = len(seen)
			entries, err := c.page(ctx, query, page)
			if err != nil {
				yield(Listing{}, fmt.Errorf("cannot list the %s of %s: %w", query.Kind, query.Server, err))
				return
			}
			for _, e := range entries {
				u := URL{Server: query.Server, Owner: e.Owner, Kind: query.Kind, Name: e.Name, Version: max(0, e.Version)}
				if seen[u] || u.check() != nil {
					continue
				}
				seen[u] = true
				folder, _ := c.cache().find(u)
				if !yield(Listing{URL: u, Description: e.Description, Tags: e.Tags, Size: e.Size, Path: folder}, nil) {
					return
				}
			}
		}
	}
}

func (c *Client) page(ctx context.Context, query Query, number int) ([]entry, error) {
	if !c.options.Download {
		return nil, ErrOffline
	}
	path := []string{string(query.Kind)}
	if query.Collection != "" {
		path = slices.Insert(path, 0, string(Collections), query.Collection)
	}
	if query.Owner != "" {
		path = slices.Insert(path, 0, query.Owner)
	}
	parameters := url.Values{"page": {strconv.Itoa(number)}, "per_page": {"100"}}
	if query.Search != "" {
		parameters.Set("q", query.Search)
	}
	var body []byte
	err := c.web.get(ctx, endpoint(query.Server, path...)+"?"+parameters.Encode(), "application/json", true,
		func(reply *http.Response) (err error) {
			body, err = readAtMost(reply.Body, maxPageBytes)
			return err
		})
	// Servers refuse a page that is past the end.
	if refusal := (statusError{}); number > 1 && errors.As(err, &refusal) &&
		refusal.code < http.StatusInternalServerError && refusal.code != http.StatusTooManyRequests {
		return nil, nil
	}
	if err != nil || len(bytes.TrimSpace(body)) == 0 {
		return nil, err
	}
	var entries []entry
	if err := json.Unmarshal(body, &entries); err != nil {
		return nil, fmt.Errorf("the reply is not a list: %w", err)
	}
	return entries, nil
}

// ListCached returns the newest version of each model or world in the cache, by server, owner and name.
func (c *Client) ListCached(kind Kind) []Listing {
	root := string(c.cache())
	if root == "" {
		return nil
	}
	var listings []Listing
	for _, host := range subfolders(root) {
		for _, owner := range subfolders(root, host) {
			for _, name := range subfolders(root, host, owner, string(kind)) {
				u := URL{Server: c.serverAt(unescape(host)), Owner: owner, Kind: kind, Name: name}
				var folder string
				if folder, u.Version = c.cache().find(u); folder == "" {
					continue
				}
				about := manifest(folder)
				// The cache has lost the name's capitals.
				if title := about.Child("name").Text(); strings.EqualFold(title, name) {
					u.Name = title
				}
				listings = append(listings, Listing{URL: u, Description: about.Child("description").Text(), Path: folder})
			}
		}
	}
	return listings
}

// serverAt returns the server with a host, whose scheme the cache does not record.
func (c *Client) serverAt(host string) string {
	for _, server := range c.Servers() {
		if (URL{Server: server}).host() == host {
			return server
		}
	}
	return "https://" + host
}
