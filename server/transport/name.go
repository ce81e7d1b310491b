package transport

import (
	"errors"
	"fmt"
	"strings"
)

// ErrInvalidName is the cause of an error about the name of a topic or service.
var ErrInvalidName = errors.New("invalid name")

// maxNameLength is the most bytes that Gazebo's discovery can carry.
const maxNameLength = 65535

var (
	forbidden = []string{" ", "@", "~", "//", ":="}
	repairer  = strings.NewReplacer(" ", "_", "@", "", "~", "", "//", "", ":=", "")
)

// RepairName makes a topic or service name out of free text, such as a model's
// name, as Gazebo does: spaces become underscores, and each "@", "~", "//" and
// ":=" is deleted. It returns "" and false if what is left is not a valid name.
func RepairName(name string) (string, bool) {
	repaired := repairer.Replace(name)
	if _, err := fullName(repaired); err != nil {
		return "", false
	}
	return repaired, true
}

// fullName returns name with a leading slash and no trailing one.
func fullName(name string) (string, error) {
	if name == "" || name == "/" {
		return "", fmt.Errorf("%w %q: it is empty", ErrInvalidName, name)
	}
	for _, part := range forbidden {
		if strings.Contains(name, part) {
			return "", fmt.Errorf("%w %q: it may not hold %q", ErrInvalidName, name, part)
		}
	}
	name = strings.TrimSuffix(name, "/")
	if !strings.HasPrefix(name, "/") {
		name = "/" + name
	}
	if len(name) > maxNameLength {
		return "", fmt.Errorf("%w %.40q...: it is longer than %d bytes", ErrInvalidName, name, maxNameLength)
	}
	return name, nil
}
