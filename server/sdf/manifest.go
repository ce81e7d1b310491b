package sdf

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/pergola-sim/pergola/server/internal/anycase"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// ModelFile returns the file that [Loader.Load] reads for a model's folder: that of the
// highest SDF version in its model.config.
func ModelFile(folder string) (string, error) {
	manifest := resource.Manifest(folder)
	if manifest == "" {
		return "", problem.Place{File: folder}.Errorf("this is a folder without model.config").Advise("name an SDF file")
	}
	xml, err := xmlfile.Read(manifest)
	if err != nil {
		return "", err
	}
	root := xml.Roots()[0]
	var best *xmlfile.Element
	var bestVersion version
	for _, entry := range root.Children("sdf") {
		text := attr(entry, "version")
		if strings.Contains(text, ",") {
			return "", entry.Place().Errorf("<sdf> has the version %q", text).Advise("write it with a point")
		}
		v, _ := parseVersion(text)
		if v > newestVersion {
			return "", entry.Place().Errorf("<sdf> has version %v, and the newest known is %v", v, newestVersion).
				Advise("remove this entry")
		}
		if best == nil || v > bestVersion {
			best, bestVersion = entry, v
		}
	}
	for _, child := range root.Children("") {
		if misspelt := xmlfile.Unknown(child, []string{"sdf"}); best == nil && misspelt.Advice != "" {
			return "", child.Place().Errorf("<%s> names no SDF file, as %s", root.Name(), misspelt.Message).Advise("%s", misspelt.Advice)
		}
	}
	if best.Text() == "" {
		return "", root.Place().Errorf("<%s> names no SDF file", root.Name()).
			Advise(`add <sdf version="%v">model.sdf</sdf>`, newestVersion)
	}
	names := strings.Split(strings.ReplaceAll(best.Text(), `\`, "/"), "/")
	path := cmp.Or(anycase.Find(folder, names), filepath.Join(folder, filepath.Join(names...)))
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", best.Place().Errorf("<sdf> names %q, but %s is not a file", best.Text(), path)
	}
	return path, nil
}
