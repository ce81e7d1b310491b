package library

import (
	"debug/elf"
	"io"
	"os"
	"strings"
	"sync"
)

// fingerprintSymbol, and a package's path, name the bytes by which Go's loader tells its versions apart.
const fingerprintSymbol = "go:link.pkghashbytes."

// ownFingerprints are those of the running program. Without them, Go's loader has the last word.
var ownFingerprints = sync.OnceValue(func() map[string]string {
	// This name still means the running program after its file has been replaced.
	program, err := os.Open("/proc/self/exe")
	if err != nil {
		return nil
	}
	defer program.Close()
	packages, _ := fingerprints(program)
	return packages
})

func isELF(content io.ReaderAt) bool { return startsWith(content, elf.ELFMAG) }

// isWholeELF reports whether all that would be mapped is there. A file that is cut short would crash the loader.
func isWholeELF(content io.ReaderAt) bool {
	parsed, err := elf.NewFile(content)
	if err != nil {
		return false
	}
	for _, segment := range parsed.Progs {
		if segment.Filesz > 0 {
			if _, err := segment.ReadAt(make([]byte, 1), int64(segment.Filesz-1)); err != nil {
				return false
			}
		}
	}
	return true
}

// fingerprints returns that of each package in a Go program or library.
func fingerprints(content io.ReaderAt) (map[string]string, error) {
	parsed, err := elf.NewFile(content)
	if err != nil || !isWholeELF(content) {
		return nil, errDamaged
	}
	symbols, err := parsed.DynamicSymbols()
	if err != nil {
		return nil, err
	}
	const longest = 64
	packages := map[string]string{}
	for _, symbol := range symbols {
		name, found := strings.CutPrefix(symbol.Name, fingerprintSymbol)
		if !found || name == "main" || int(symbol.Section) >= len(parsed.Sections) {
			continue
		}
		section, fingerprint := parsed.Sections[symbol.Section], make([]byte, min(symbol.Size, longest))
		if _, err := content.ReadAt(fingerprint, int64(section.Offset+symbol.Value-section.Addr)); err != nil {
			return nil, err
		}
		packages[name] = string(fingerprint)
	}
	return packages, nil
}
