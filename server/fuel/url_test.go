package fuel

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestParseURL(t *testing.T) {
	const server = "https://fuel.example:8"
	for path, want := range map[string]URL{
		"/1.0/Acme/models/Red Cone":                {server, "Acme", Models, "Red Cone", 0, ""},
		"//Acme//worlds/Yard%20Two/tip/":           {server, "Acme", Worlds, "Yard%20Two", 0, ""},
		"/1.0/Acme/models/7/12":                    {server, "Acme", Models, "7", 12, ""},
		"/1.0/Acme/models/a/3/files//meshes//b c/": {server, "Acme", Models, "a", 3, "meshes/b c"},
		"/1.0/Acme/collections/Props":              {server, "Acme", Collections, "Props", 0, ""},
	} {
		if got, err := ParseURL(server + path); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", path, got, err)
		}
	}
	for _, path := range []string{
		"/1.0/Acme", "/1.0/Acme/meshes/a", "/1.0/Acme/models/a/newest", "/1.0/Acme/models/..", "/1.0/%2e%2e/models/a",
		"/1.0/Acme/models/a%2Fb", `/1.0/Acme/models/a\b`, "/1.0/Acme/models/a/1/files/../../b",
	} {
		if got, err := ParseURL(server + path); err == nil {
			t.Errorf("%s is accepted as %+v", path, got)
		}
	}
}

func FuzzAURLStaysInTheCacheAndSurvivesPrinting(f *testing.F) {
	f.Add("https://fuel.example/1.0/Acme/models/Red Cone/2/files/meshes/a.dae")
	f.Add("http://../o/worlds/%2e./tip")
	f.Fuzz(func(t *testing.T, text string) {
		u, err := ParseURL(text)
		if err != nil {
			return
		}
		path := filepath.Join(cache("root").home(u), "1", unescape(u.File))
		if parts := strings.Split(filepath.ToSlash(path), "/"); len(parts) < 6 || parts[0] != "root" {
			t.Errorf("%q is kept at %s", text, path)
		}
		if again, err := ParseURL(u.String()); again != u && strings.TrimSpace(u.String()) == u.String() {
			t.Errorf("%+v is printed as %q, and read back as %+v, %v", u, u, again, err)
		}
	})
}
