package statelog_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/statelog"
)

func TestTexturesTravelInGazebosOwnComponent(t *testing.T) {
	original := t.TempDir()
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))))
	write(t, filepath.Join(original, "brick.png"), picture.Bytes())
	write(t, filepath.Join(original, "wall.sdf"), []byte(servertest.World(`<model name="wall"><link name="l"><visual name="v">
		<geometry><box><size>1 2 3</size></box></geometry><material><diffuse>1 0.5 1 1</diffuse>
		<pbr><metal><albedo_map>brick.png</albedo_map><metalness>0</metalness><roughness>0.25</roughness></metal></pbr>
		</material></visual></link></model>`)))
	folder := finish(record(t, filepath.Join(original, "wall.sdf"), statelog.Options{Resources: true}))
	bare := finish(record(t, filepath.Join(original, "wall.sdf"), statelog.Options{}))
	must(t, os.RemoveAll(original))
	play(t, bare).Expect("the texture brick.png is not loaded")

	// With another id on Pergola's own component, the log is as Gazebo sees it and would have written it.
	ours := state.TypeID("pergola.VisualSource")
	query(t, folder, fmt.Sprintf("UPDATE messages SET message = CAST(replace(message, X'%x', X'%x') AS BLOB)",
		protowire.AppendVarint(nil, ours), protowire.AppendVarint(nil, ours^1)))
	f := play(t, folder)
	f.Expect()
	visual := f.Entity("wall::l::v")
	m, size := component.Material.Of(f.View(), visual), component.Geometry.Of(f.View(), visual).Size
	if m.AlbedoMap == nil || m.AlbedoMap.Path() != filepath.Join(folder, original, "brick.png") ||
		m.Metalness != 0 || m.Roughness != 0.25 || m.Diffuse.G != 0.5 || size != spatial.V(1, 2, 3) {
		t.Errorf("the wall is %v in size, and looks like %+v", size, m)
	}
	must(t, os.Remove(filepath.Join(folder, original, "brick.png")))
	play(t, folder).Expect("brick.png is not loaded")
}
