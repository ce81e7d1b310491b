// Package locale gives the process a language before Fyne looks for one. Under
// the C locale Fyne would log an error as the program starts, even with no window.
//
// Go initialises packages in the order of their paths once their imports are
// done, so this one, which imports only os, runs before any of Fyne's that matter.
package locale

import "os"

func init() {
	for _, name := range []string{"LC_ALL", "LC_MESSAGES", "LANG"} {
		value := os.Getenv(name)
		if value == "C" || value == "POSIX" {
			// Fyne does not look at LANGUAGE under these two.
			value = "C.UTF-8"
			_ = os.Setenv(name, value) // It fails only for a malformed name.
		}
		if value != "" && (len(value) < 2 || value[:2] != "C.") {
			return
		}
		if value != "" {
			break
		}
	}
	if os.Getenv("LANGUAGE") == "" {
		_ = os.Setenv("LANGUAGE", "en")
	}
}
