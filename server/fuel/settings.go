package fuel

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/pergola-sim/pergola/server/problem"
)

const cacheVariable = "GZ_FUEL_CACHE_PATH"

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
	file, path, err := readConfigFile(chosen, usual)
	if err != nil {
		problems.Add(problem.Place{File: path}.Warningf("the file is ignored: %v", err))
	}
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
func readConfigFile(folders ...string) (file configFile, path string, err error) {
	for _, folder := range slices.DeleteFunc(folders, func(folder string) bool { return folder == "" }) {
		for _, name := range []string{"config.yaml", "config.yml"} {
			path = filepath.Join(folder, name)
			if !isFile(path) {
				continue
			}
			var data []byte
			if data, err = os.ReadFile(path); err == nil {
				err = yaml.Unmarshal(data, &file)
			}
			if err != nil {
				return configFile{}, path, err
			}
			return file, path, nil
		}
	}
	return configFile{}, "", nil
}
