package fuel

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// DefaultServer is the server that is known without any configuration.
const DefaultServer = "https://fuel.gazebosim.org"

const apiVersion = "1.0"

// Kind is what a URL names.
type Kind string

// The kinds of thing on a server.
const (
	Models      Kind = "models"
	Worlds      Kind = "worlds"
	Collections Kind = "collections"
)

// URL names a model, a world, one file of either, or a collection. Its parts are
// kept as they were written, with or without percent signs, since the cache's folders are named so.
type URL struct {
	// Server is the scheme and the host, as in DefaultServer.
	Server string
	Owner  string
	Kind   Kind
	Name   string
	// Version is zero for the newest, which URLs call "tip".
	Version int
	// File is empty, or a path with slashes inside the model or world.
	File string
}

var urlPattern = regexp.MustCompile(
	`^(https?://[^/\\?#\s]+)/+(?:\d+\.\d+/+)?([^/]+)/+(models|worlds|collections)/+([^/]+)(?:/+(\d{1,9}|tip))?(?:/+files/+(.+?))?/*$`)

// ParseURL reads scheme://host[/1.0]/OWNER/KIND/NAME[/VERSION[/files/PATH]].
func ParseURL(text string) (URL, error) {
	parts := urlPattern.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return URL{}, fmt.Errorf("%q is not a Fuel URL, which has the form https://HOST/1.0/OWNER/models/NAME", text)
	}
	version, _ := strconv.Atoi(parts[5]) // "tip" and nothing both give zero
	file := strings.Join(strings.FieldsFunc(parts[6], func(r rune) bool { return r == '/' }), "/")
	u := URL{Server: parts[1], Owner: parts[2], Kind: Kind(parts[3]), Name: parts[4], Version: version, File: file}
	return u, u.check()
}

// check refuses what could lead out of the cache, once its parts name folders.
func (u URL) check() error {
	isPath := func(part string) bool {
		plain := unescape(part)
		return fs.ValidPath(plain) && plain != "." && !strings.ContainsAny(plain, "\\\x00")
	}
	isName := func(part string) bool { return isPath(part) && !strings.Contains(unescape(part), "/") }
	if !isName(u.host()) || !isName(u.Owner) || !isName(string(u.Kind)) || !isName(u.Name) || u.File != "" && !isPath(u.File) {
		return fmt.Errorf("%q is not a Fuel URL: it has the form of one, but a part cannot name a folder", u)
	}
	return nil
}

// String returns the URL as it would stand in a world.
func (u URL) String() string {
	text := strings.Join([]string{u.Server, apiVersion, u.Owner, string(u.Kind), u.Name}, "/")
	if u.Version > 0 || u.File != "" {
		text += "/" + u.version()
	}
	if u.File != "" {
		text += "/files/" + u.File
	}
	return text
}

// Title returns the name as a person would write it.
func (u URL) Title() string { return unescape(u.Name) }

func (u URL) version() string {
	if u.Version == 0 {
		return "tip"
	}
	return strconv.Itoa(u.Version)
}

func (u URL) host() string {
	_, host, _ := strings.Cut(u.Server, "://")
	return host
}

// whole returns the URL of the model or world that u is, or is a file of.
func (u URL) whole() URL {
	u.File = ""
	return u
}

// endpoint returns the address of a part of a server's API.
func endpoint(server string, parts ...string) string {
	address := server + "/" + apiVersion
	for _, part := range parts {
		address += "/" + url.PathEscape(unescape(part))
	}
	return address
}

// origin returns a server's scheme, host and port in one spelling, or "" if it has none.
func origin(address string) string {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Host == "" {
		return ""
	}
	port := cmp.Or(parsed.Port(), map[string]string{"http": "80", "https": "443"}[parsed.Scheme])
	return parsed.Scheme + "://" + strings.ToLower(parsed.Hostname()) + ":" + port
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
