package library

import (
	"bytes"
	"cmp"
	"debug/buildinfo"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/library/internal/linker"
)

// MainPrefix starts the import path of a library's main package. Pergola's version follows it.
const MainPrefix = "pergola.plugin/"

// file is a Go library that has been read but not opened.
type file struct {
	content []byte
	build   *debug.BuildInfo
	// packages holds a fingerprint of each package, where the format lets us read them.
	packages map[string]string
}

// Check says, without running any of it, why this program cannot load the library in a file.
func Check(path string) error {
	library, err := read(path)
	if err == nil {
		err = library.check(nil)
	}
	if err != nil {
		return explain(path, "", err)
	}
	return nil
}

func read(path string) (*file, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	// A first look spares the reading of a large foreign library.
	if _, err := buildinfo.Read(opened); err != nil {
		return nil, whyNotGo(opened)
	}
	library := &file{}
	if library.content, err = io.ReadAll(opened); err != nil {
		return nil, err
	}
	content := bytes.NewReader(library.content)
	if library.build, err = buildinfo.Read(content); err != nil {
		return nil, errDamaged
	}
	if setting(library.build, "-buildmode") != "plugin" {
		return nil, &causeError{"is written in Go, but was not built as a plugin", rebuildAdvice}
	}
	if isELF(content) {
		if library.packages, err = fingerprints(content); err != nil {
			return nil, errDamaged
		}
	}
	return library, nil
}

func whyNotGo(content io.ReaderAt) error {
	switch {
	case isELF(content) && !isWholeELF(content):
		return errDamaged
	case isELF(content), startsWith(content, "\xcf\xfa\xed\xfe"), startsWith(content, "\xca\xfe\xba\xbe"), startsWith(content, "MZ"):
		return errForeign
	}
	return errNoLibrary
}

func startsWith(content io.ReaderAt, magic string) bool {
	start := make([]byte, len(magic))
	_, err := content.ReadAt(start, 0)
	return err == nil && string(start) == magic
}

// check compares the library with this program, and with the packages that other libraries have brought.
func (f *file) check(brought map[string]string) error {
	if linker.Open == nil {
		return errCannotLink()
	}
	if program, ok := debug.ReadBuildInfo(); ok {
		if difference := differenceOfBuilds(f.build, program); difference != "" {
			return &causeError{difference, rebuildAdvice}
		}
	}
	if name := differingPackage(f.packages, ownFingerprints()); name != "" {
		version, _, _ := strings.Cut(strings.TrimPrefix(f.build.Path, MainPrefix), "/")
		return &causeError{fmt.Sprintf("was built for another Pergola (%s), whose package %s differs from this one's", version, name), rebuildAdvice}
	}
	if name := differingPackage(f.packages, brought); name != "" {
		return &causeError{
			fmt.Sprintf("has another version of the package %s than a plugin that is loaded already", name),
			"build both plugins again, or give them different module paths",
		}
	}
	return nil
}

func differenceOfBuilds(library, program *debug.BuildInfo) string {
	if library.GoVersion != runtime.Version() {
		return fmt.Sprintf("was built with %s, and this Pergola with %s", library.GoVersion, runtime.Version())
	}
	for _, key := range []string{"GOOS", "GOARCH", "GOEXPERIMENT", "-trimpath", "-race"} {
		if theirs, ours := setting(library, key), setting(program, key); theirs != ours {
			return fmt.Sprintf("was built with %s=%s, and this Pergola with %s=%s", key, cmp.Or(theirs, "false"), key, cmp.Or(ours, "false"))
		}
	}
	for _, theirs := range library.Deps {
		for _, ours := range program.Deps {
			if theirs.Path == ours.Path && theirs.Version != ours.Version {
				return fmt.Sprintf("was built with %s %s, and this Pergola with %s", theirs.Path, theirs.Version, ours.Version)
			}
		}
	}
	return ""
}

func differingPackage(library, loaded map[string]string) string {
	for _, name := range slices.Sorted(maps.Keys(library)) {
		if ours, shared := loaded[name]; shared && ours != library[name] {
			return name
		}
	}
	return ""
}

func setting(build *debug.BuildInfo, key string) string {
	for _, s := range build.Settings {
		if s.Key == key {
			return s.Value
		}
	}
	return ""
}
