package uripath

import "testing"

func TestOnlyWindowsLosesTheSlashBeforeADrive(t *testing.T) {
	for _, c := range []struct{ uri, system, scheme, path string }{
		{"file:///C:/a/b.dae", "windows", "file://", "C:/a/b.dae"},
		{`file:///d:\a\b.dae`, "windows", "file://", `d:\a\b.dae`},
		{"file://C:/a", "windows", "file://", "C:/a"},
		{"C:/a", "windows", "", "C:/a"},
		{"C://a", "windows", "", "C://a"},
		{"model:///table", "windows", "model://", "/table"},
		{"file:///C:/a", "linux", "file://", "/C:/a"},
	} {
		if scheme, path := split(c.uri, c.system); scheme != c.scheme || path != c.path {
			t.Errorf("on %s, %s gives %q and %q", c.system, c.uri, scheme, path)
		}
	}
}
