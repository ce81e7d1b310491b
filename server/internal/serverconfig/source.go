package serverconfig

import (
	"crypto/sha256"
	"os"

	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server/homefile"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const pathVariable = "GZ_SIM_SERVER_CONFIG_PATH"

// Source chooses among the file that the variable names, the home file and the
// built-in default, and remembers its choice for reloading.
type Source struct {
	// name is the home file's, and standard what it holds at first.
	name     string
	standard []byte

	variablePath, homePath string
	inUse                  string
	variableSeen, homeSeen content
}

// Open reads the server.config of a starting server, and makes the home file if
// it is needed and missing. It always gives a File, though perhaps an empty one.
// A server that plays a log has a home file of its own.
func Open(getenv func(string) string, playback bool) (*Source, File, problem.List) {
	source := &Source{name: "server.config", standard: assets.ServerConfig(), variablePath: getenv(pathVariable)}
	if playback {
		source.name, source.standard = "playback_server.config", assets.PlaybackServerConfig()
	}
	source.homePath, _ = homefile.Path(getenv, source.name) // readHome reports a missing home
	var problems problem.List
	if source.variablePath != "" {
		file, found, err := read(source.variablePath, &source.variableSeen)
		problems.Add(found...)
		if len(file.Entries) > 0 {
			source.inUse = file.Path
			return source, file, problems
		}
		problems.Add(source.passedOver(err))
	}
	file, found, err := source.readHome()
	problems.Add(found...)
	if err != nil {
		problems.Add(unusable(err, file.Path, problem.Warning,
			"no systems are loaded from this file: mend it, or delete it and start again to get the default"))
	}
	source.inUse = file.Path
	return source, file, problems
}

// Paths returns the files whose changes matter.
func (s *Source) Paths() []string {
	var paths []string
	for _, path := range []string{s.variablePath, s.homePath} {
		if path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// Changed reports whether a file that matters differs from when it was last read.
func (s *Source) Changed() bool {
	if s.variablePath != "" && contentOf(s.variablePath) != s.variableSeen {
		return true
	}
	return s.inUse != s.variablePath && contentOf(s.homePath) != s.homeSeen
}

// Reload reads the configuration again by the rules of Open, except that a broken,
// empty or deleted file changes nothing: then it returns false.
func (s *Source) Reload() (File, problem.List, bool) {
	const unchanged = "the running systems are left as they are until the file is mended"
	var problems problem.List
	if s.variablePath != "" {
		file, found, err := read(s.variablePath, &s.variableSeen)
		problems.Add(found...)
		switch {
		case len(file.Entries) > 0:
			s.inUse = file.Path
			return file, problems, true
		case err != nil && s.inUse == s.variablePath:
			return File{}, append(problems, unusable(err, file.Path, problem.Error, unchanged)), false
		}
		problems.Add(s.passedOver(err))
	}
	readHome := s.readHome
	if s.inUse == s.homePath {
		// A home file that is deleted comes back at the next start, not under the user's hands.
		readHome = s.readExistingHome
	}
	file, found, err := readHome()
	problems.Add(found...)
	if err != nil {
		return File{}, append(problems, unusable(err, file.Path, problem.Error, unchanged)), false
	}
	s.inUse = file.Path
	return file, problems, true
}

// passedOver says why the variable's file is not used.
func (s *Source) passedOver(err error) problem.Problem {
	advice := pathVariable + " names this file; the home file is used in its place"
	if err != nil {
		return unusable(err, s.variablePath, problem.Warning, advice)
	}
	return problem.Place{File: s.variablePath}.Warningf("the file lists no plugin").Advise("%s", advice)
}

func (s *Source) readHome() (File, problem.List, error) {
	if s.homePath == "" {
		return s.builtIn(problem.Place{}.Warningf("there is no home folder to keep %s in", s.name).
			Advise("the built-in default is used; set HOME, or name a file in %s", pathVariable))
	}
	if err := homefile.Ensure(s.homePath, s.standard); err != nil {
		if _, missing := os.Stat(s.homePath); missing != nil {
			return s.builtIn(problem.Place{}.Warningf("%v", err).
				Advise("the built-in default is used; to change it, name a file in %s", pathVariable))
		}
	}
	return s.readExistingHome()
}

func (s *Source) readExistingHome() (File, problem.List, error) {
	file, problems, err := read(s.homePath, &s.homeSeen)
	if err == nil && len(file.Entries) == 0 {
		problems.Add(problem.Place{File: s.homePath}.Warningf("the file lists no plugin").
			Advise("delete it and start again to get the default"))
	}
	return file, problems, err
}

func (s *Source) builtIn(reason problem.Problem) (File, problem.List, error) {
	builtInName := "(built-in " + s.name + ")"
	document, err := xmlfile.Parse(s.standard, builtInName)
	if err != nil {
		return File{Path: builtInName}, problem.List{reason}, err
	}
	entries, problems := parse(document)
	return File{builtInName, entries}, append(problems, reason), nil
}

// content identifies what a file held. It is zero for a file that cannot be read.
type content [sha256.Size]byte

func contentOf(path string) content {
	const enough = 16 << 20
	// A pipe or a device might never end.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > enough {
		return content{}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return content{}
	}
	return sha256.Sum256(data)
}

func read(path string, seen *content) (File, problem.List, error) {
	*seen = contentOf(path) // first, so that a save in between is noticed and not missed
	document, err := xmlfile.Read(path)
	if err != nil {
		return File{Path: path}, nil, err
	}
	entries, problems := parse(document)
	return File{path, entries}, problems, nil
}

// unusable words a failure to read a file, with what follows from it.
func unusable(err error, path string, severity problem.Severity, consequence string) problem.Problem {
	p := problem.From(err, problem.Place{File: path})[0]
	p.Severity = severity
	if p.Advice != "" {
		consequence = p.Advice + "; " + consequence
	}
	return p.Advise("%s", consequence)
}
