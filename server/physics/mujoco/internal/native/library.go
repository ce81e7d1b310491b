// Package native loads MuJoCo at run time and shows its arrays as Go slices.
//
// It needs no headers. layout.go holds the offsets of one version, and any other
// version is refused, since they change with each release.
package native

//go:generate sh -c "cc -I$PERGOLA_MUJOCO/include -o layout.out testdata/layout.c && ./layout.out | gofmt > layout.go && rm layout.out"

import (
	"errors"
	"fmt"
	"math/bits"
	"sync"
)

// ErrVersion is in the error for a library of any version but [Version].
var ErrVersion = errors.New("another version")

// Version returns the one version that can be loaded, as in "3.12.0".
func Version() string { return versionName(version) }

func versionName(number int) string {
	if number < 1000 { // Older releases have a digit for each part.
		return fmt.Sprintf("%d.%d.%d", number/100, number/10%10, number%10)
	}
	return fmt.Sprintf("%d.%d.%d", number/1e6, number/1000%1000, number%1000)
}

// Library is a loaded MuJoCo. It stays for the life of the process.
type Library struct{ handle libraryHandle }

var (
	opening sync.Mutex
	opened  = map[string]*Library{}
)

// Open loads a file, or a bare name from the system's library path.
func Open(path string) (*Library, error) {
	if bits.UintSize != 64 {
		return nil, errors.New("only a 64-bit build can load it")
	}
	opening.Lock()
	defer opening.Unlock()
	if opened[path] == nil {
		handle, err := open(path)
		if err != nil {
			return nil, err
		}
		opened[path] = &Library{handle}
	}
	return opened[path], nil
}
