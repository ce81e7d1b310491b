package statelog

import (
	"context"
	"maps"
	"os"
	"slices"
	"time"
)

// Info describes a log, up to any damage.
type Info struct {
	// Format is the version of Pergola's additions, or zero in a log without them, such as Gazebo's.
	Format     int
	World      string
	Start, End time.Duration
	// Bytes is the size of the database, unpacked.
	Bytes int64
	// Models names every model and actor that was ever directly in the world, in the order of their coming.
	Models  []string
	Topics  []TopicInfo
	Damaged bool
}

// TopicInfo describes a topic of a log.
type TopicInfo struct {
	Name, Type string
	Messages   int64
}

// Info reads the whole log, and so finds any damage.
func (l *Log) Info(ctx context.Context) (Info, error) {
	info := Info{Format: l.format, Start: l.start}
	counts, named := map[int64]int64{}, map[string]bool{}
	c := l.newCursor(newTableau(), beginning)
	defer c.close()
	for ctx.Err() == nil && c.take(l.end) {
		counts[c.next.topic]++
		for _, id := range c.world.takeTouched() {
			e := c.world.entities[id]
			switch name := e.get(nameKind); {
			case e.has(worldKind):
				info.World = string(name)
			case named[string(name)]:
			case (e.has(modelKind) || e.has(actorSourceKind) || e.has(scriptKind)) && c.world.entities[e.reference(parentKind)].has(worldKind):
				named[string(name)], info.Models = true, append(info.Models, string(name))
			}
		}
	}
	c.tellOfDamage()
	info.End, info.Damaged = l.end, l.damaged
	for _, id := range slices.Sorted(maps.Keys(l.topics)) {
		info.Topics = append(info.Topics, TopicInfo{l.topics[id].name, l.topics[id].typeName, counts[id]})
	}
	for _, path := range []string{l.file, l.file + "-wal"} {
		if file, err := os.Stat(path); err == nil {
			info.Bytes += file.Size()
		}
	}
	return info, ctx.Err()
}
