package plotting

import (
	"regexp"
	"strings"
)

const worldItems = "data://world/"

var (
	axes      = []string{"x", "y", "z"}
	poseParts = []string{"position.x", "position.y", "position.z", "orientation.roll", "orientation.pitch", "orientation.yaw"}
	// entityKind stands before each name in an item's path. The names may hold slashes too.
	entityKind = regexp.MustCompile(`/(model|link|joint)/`)
)

// parseItem takes apart one of the server's own items: the entity "rover::wheel", the quantity
// "linear velocity", and its fields. Any other item has no entity, and its fields are not known.
func parseItem(item string) (entity, quantity string, fields []string) {
	path, query, isQuery := strings.Cut(item, "?p=")
	path, isWorlds := strings.CutPrefix(path, worldItems)
	parts := strings.Split(query, "/")
	if !isQuery || !isWorlds || len(parts) < 2 {
		return "", strings.TrimPrefix(item, "data://"), []string{""}
	}
	quantity, fields = strings.ReplaceAll(strings.TrimPrefix(parts[len(parts)-1], "world_"), "_", " "), []string{""}
	switch kind := parts[len(parts)-2]; {
	case kind == "pose3d":
		quantity, fields = "", poseParts
	case kind == "vector3d":
		fields = axes
	case parts[0] == "axis" && parts[1] != "0":
		quantity += " of axis " + parts[1]
	}
	return strings.Join(entityKind.Split(path, -1)[1:], "::"), quantity, fields
}

// label names a source among those of its entity or topic.
func (s source) label() string {
	if s.topic != "" {
		return s.field
	}
	_, quantity, _ := parseItem(s.item)
	return strings.TrimSpace(quantity + " " + strings.ReplaceAll(strings.TrimPrefix(s.field, "orientation."), ".", " "))
}

// name is for the legend.
func (s source) name() string {
	entity, _, _ := parseItem(s.item)
	return strings.TrimSpace(entity + s.topic + " " + s.label())
}
