package start

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server/homefile"
)

const (
	recentName   = "pergola_recent_worlds"
	maxRecent    = 10
	emptyExample = "empty"
)

// exampleRanks puts first the examples that show the most at a glance, and last those with nothing to see.
var exampleRanks = map[string]int{"demo": -4, "rover": -3, "arm": -2, "quadcopter": -1, "introspection": 1, emptyExample: 2}

// World is one that can be opened.
type World struct {
	Name, Summary string
	// File is a path, or the name of a built-in example.
	File string
}

// Examples returns the built-in worlds, each summed up by the first sentence of its first comment.
func Examples() (worlds []World) {
	for _, name := range assets.Worlds() {
		text, _ := assets.World(name)
		_, comment, _ := strings.Cut(string(text), "<!--")
		comment, _, _ = strings.Cut(comment, "-->")
		summary, _, _ := strings.Cut(strings.Join(strings.Fields(comment), " "), ". ")
		if rest, cut := strings.CutPrefix(summary, "Press play: "); cut && rest != "" { // A tile has room for a few words.
			summary = strings.ToUpper(rest[:1]) + rest[1:]
		}
		worlds = append(worlds, World{Name: name, Summary: strings.TrimSuffix(summary, "."), File: name})
	}
	slices.SortStableFunc(worlds, func(a, b World) int { return exampleRanks[a.Name] - exampleRanks[b.Name] })
	return worlds
}

// Recent returns the files that were last opened and are still there, the latest first.
func Recent(getenv func(string) string) (worlds []World) {
	for _, path := range readRecent(getenv) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			folder := filepath.Dir(path)
			if home := getenv("HOME"); home != "" && strings.HasPrefix(path, home+string(filepath.Separator)) {
				folder = "~" + folder[len(home):]
			}
			worlds = append(worlds, World{Name: filepath.Base(path), Summary: folder, File: path})
		}
	}
	return worlds
}

// Remember puts a file at the head of the recent ones.
func Remember(getenv func(string) string, file string) error {
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	list, err := homefile.Path(getenv, recentName)
	if err != nil {
		return err
	}
	paths := append([]string{file}, slices.DeleteFunc(readRecent(getenv), func(path string) bool { return path == file })...)
	return homefile.Replace(list, []byte(strings.Join(paths[:min(len(paths), maxRecent)], "\n")+"\n"))
}

func readRecent(getenv func(string) string) []string {
	list, _ := homefile.Path(getenv, recentName)
	text, _ := os.ReadFile(list) // Until a world has been opened there is none.
	paths := slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return !filepath.IsAbs(line) })
	return paths[:min(len(paths), maxRecent)]
}
