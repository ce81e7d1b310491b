package fuel

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/pergola-sim/pergola/server/charset"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const (
	cacheVariable  = "GZ_FUEL_CACHE_PATH"
	maxConfigBytes = 1 << 20
)

// settings are what the environment and config.yaml say.
type settings struct {
	// cache is empty if there is no place for one.
	cache   string
	servers []string
	// tokens holds the private token of each origin that has one.
	tokens map[string]string
}

// configFile is the layout of config.yaml.
type configFile struct {
	Servers []struct {
		URL   string `yaml:"url"`
		Token string `yaml:"private-token"`
	} `yaml:"servers"`
	Cache struct {
		Path string `yaml:"path"`
	} `yaml:"cache"`
}

var serverPattern = regexp.MustCompile(`^https?://[^/\s]+`)

func readSettings(getenv func(string) string) (settings, problem.List) {
	var problems problem.List
	chosen, usual := getenv(cacheVariable), ""
	if info, err := os.Stat(chosen); chosen != "" && (err != nil || !info.IsDir()) {
		problems.Add(problem.Place{}.Warningf("%s is ignored: %s is not a folder", cacheVariable, chosen).Advise("create it"))
		chosen = ""
	}
	home := cmp.Or(getenv("HOME"), getenv("USERPROFILE"))
	if home != "" {
		usual = filepath.Join(home, ".gz", "fuel")
	}
	file, path, found := readConfigFile(chosen, usual)
	problems.Add(found...)
	if rest, ok := strings.CutPrefix(file.Cache.Path, "~/"); ok {
		file.Cache.Path = filepath.Join(home, rest)
	}

	s := settings{cache: cmp.Or(chosen, file.Cache.Path, usual), tokens: map[string]string{}}
	for _, entry := range file.Servers {
		server := serverPattern.FindString(entry.URL)
		if origin(server) == "" {
			problems.Add(problem.Place{File: path}.Warningf("the server %q is ignored", entry.URL).Advise("give a url such as %s", DefaultServer))
			continue
		}
		s.addServer(server)
		if entry.Token != "" {
			s.tokens[origin(server)] = entry.Token
		}
	}
	s.addServer(DefaultServer)
	return s, problems
}

func (s *settings) addServer(server string) {
	if !slices.Contains(s.servers, server) {
		s.servers = append(s.servers, server)
	}
}

// readConfigFile reads the first config.yaml or config.yml in some folders, which may be empty.
func readConfigFile(folders ...string) (file configFile, path string, problems problem.List) {
	for _, folder := range slices.DeleteFunc(folders, func(folder string) bool { return folder == "" }) {
		for _, name := range []string{"config.yaml", "config.yml"} {
			if path = filepath.Join(folder, name); !isFile(path) {
				continue
			}
			document, err := parseYAML(path)
			if err == nil {
				err = document.Decode(&file)
			}
			if err != nil {
				return configFile{}, path, problem.List{problem.Place{File: path}.Warningf("the file is ignored: %v", err)}
			}
			return file, path, misspeltKeys(document, path)
		}
	}
	return configFile{}, "", nil
}

func parseYAML(path string) (*yaml.Node, error) {
	data, err := readText(path, maxConfigBytes)
	if err != nil {
		return nil, err
	}
	text, _ := charset.Decode(data)
	var document yaml.Node
	return &document, yaml.Unmarshal([]byte(text), &document)
}

var configKeys = []string{"servers", "name", "url", "private-token", "cache", "path"}

func misspeltKeys(node *yaml.Node, path string) (problems problem.List) {
	for i, child := range node.Content {
		if isKey := node.Kind == yaml.MappingNode && i%2 == 0; !isKey {
			problems.Add(misspeltKeys(child, path)...)
		} else if nearest, ok := xmlfile.Nearest(child.Value, configKeys); ok && nearest != child.Value {
			problems.Add(problem.Place{File: path, Line: child.Line}.Warningf("%q is not known and is ignored", child.Value).Advise("did you mean %q?", nearest))
		}
	}
	return problems
}
