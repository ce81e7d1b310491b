package guiconfig

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const (
	scenePlugin    = "MinimalScene"
	oldScenePlugin = "GzScene3D"
)

// sceneHelpers do, with MinimalScene, what GzScene3D once did alone.
var sceneHelpers = []string{
	"EntityContextMenuPlugin", "GzSceneManager", "InteractiveViewControl", "CameraTracking",
	"MarkerManager", "SelectEntities", "Spawn", "VisualizationCapabilities",
}

// readPlugins reads <plugin> elements, and brings an old GzScene3D up to date.
func readPlugins(elements []*xmlfile.Element) (plugins []*Plugin, problems problem.List) {
	for _, element := range elements {
		plugin, found := readPlugin(element)
		problems.Add(found...)
		if plugin != nil {
			plugins = append(plugins, plugin)
		}
	}
	old := slices.IndexFunc(plugins, named(oldScenePlugin))
	if old < 0 {
		return plugins, problems
	}
	place := plugins[old].Element.Place()
	problems.Add(place.Warningf("%s is no longer a plugin, so %s and its helpers are loaded for it", oldScenePlugin, scenePlugin).
		Advise("change the filename to %s", scenePlugin))
	plugins[old].Filename = scenePlugin
	for _, helper := range sceneHelpers {
		if !slices.ContainsFunc(plugins, named(helper)) {
			plugins = append(plugins, hiddenPlugin(helper, place.File))
		}
	}
	return plugins, problems
}

func readPlugin(element *xmlfile.Element) (*Plugin, problem.List) {
	filename, _ := element.Attr("filename")
	if filename = bareName(filename); filename == "" {
		return nil, problem.List{element.Place().Errorf("<plugin> has no filename").
			Advise("add one, such as filename=\"EntityTree\"")}
	}
	name := attrOf(element, "name")
	r := xmlfile.NewReader(cardElement(element)).About(filename)
	plugin := &Plugin{Filename: filename, Name: name, Card: readCard(r), Element: element}
	return plugin, slices.Concat(r.Problems(), r.Unread())
}

// attrOf returns an attribute without the spaces around it.
func attrOf(element *xmlfile.Element, name string) string {
	value, _ := element.Attr(name)
	return strings.TrimSpace(value)
}

// cardElement returns a plugin's <gz-gui>, which was <ignition-gui> before Gazebo Garden.
func cardElement(plugin *xmlfile.Element) *xmlfile.Element {
	if card := plugin.Child("gz-gui"); card != nil {
		return card
	}
	return plugin.Child("ignition-gui")
}

// parameters returns the children of the <plugin> that are the plugin's own to read.
func (p *Plugin) parameters() []*xmlfile.Element {
	card := cardElement(p.Element)
	return slices.DeleteFunc(slices.Clone(p.Element.Children("")), func(e *xmlfile.Element) bool { return e == card })
}

// hiddenPlugin returns a plugin that has no parameters and nothing to show.
func hiddenPlugin(filename, file string) *Plugin {
	card := DefaultCard()
	card.Floating, card.Width, card.Height = true, 5, 5
	card.ShowTitleBar, card.Resizable = false, false
	plugin := &Plugin{Filename: filename, Card: card}
	if document, err := xmlfile.Parse(fmt.Appendf(nil, "<plugin filename=%q/>", filename), file); err == nil {
		plugin.Element = document.Roots()[0]
	}
	return plugin
}

// bareName returns X for X, X.so, libX.so, libX.dylib and X.dll.
func bareName(filename string) string {
	filename = strings.TrimSpace(filename)
	extension := path.Ext(filename)
	if !slices.Contains([]string{".so", ".dylib", ".dll"}, strings.ToLower(extension)) {
		return filename
	}
	return strings.TrimPrefix(strings.TrimSuffix(filename, extension), "lib")
}

func named(filename string) func(*Plugin) bool {
	return func(p *Plugin) bool { return p.Filename == filename }
}

// merge returns the defaults, each replaced in place by one of the world's plugins
// that has its filename, and then the world's other plugins.
func merge(defaults, world []*Plugin) []*Plugin {
	merged, rest := slices.Clone(defaults), slices.Clone(world)
	for i, plugin := range merged {
		if j := slices.IndexFunc(rest, named(plugin.Filename)); j >= 0 {
			merged[i] = rest[j]
			rest = slices.Delete(rest, j, j+1)
		}
	}
	return append(merged, rest...)
}
