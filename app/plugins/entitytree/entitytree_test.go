package entitytree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
)

// model is four entities.
func model(name string) string {
	const box = `<geometry><box><size>1 1 1</size></box></geometry>`
	return `<model name="` + name + `"><static>true</static><link name="body"><collision name="hull">` + box +
		`</collision><visual name="paint">` + box + `</visual></link></model>`
}

func TestTheTreeOpensAndFollowsTheWorld(t *testing.T) {
	f := plugintest.New(t, model("a")+model("b")+`<light name="lamp" type="spot"/>`)
	content := f.Load(Register, "").Content
	rows := func() []*row {
		top := func(r *row) float32 { return f.Driver().AbsolutePositionForObject(r).Y }
		return slices.SortedFunc(slices.Values(uitest.Find[*row](content)), func(a, b *row) int { return cmp.Compare(top(a), top(b)) })
	}
	untilRows := func(want string) {
		t.Helper()
		f.Until("the rows "+want, func() bool {
			words := ""
			for _, r := range rows() {
				words += uitest.Words(r)
			}
			return words == want
		})
	}
	untilRows("a|model|b|model|lamp|light|")
	test.Tap(rows()[1])
	test.Tap(rows()[2])
	untilRows("a|model|b|model|body|link|paint|visual|hull|collision|lamp|light|")

	transport.CallAsync(f.Host().Node(), "/world/test/remove", &msgs.Entity{Name: "a", Type: msgs.Entity_MODEL}, func(*msgs.Boolean, error) {})
	untilRows("b|model|body|link|paint|visual|hull|collision|lamp|light|")
	f.UntilShown("test|5 entities|")
}

func TestTenThousandEntitiesMakeOnlyTheRowsInSight(t *testing.T) {
	var world strings.Builder
	for i := range 2500 {
		world.WriteString(model(fmt.Sprint("m", i)))
	}
	f := plugintest.New(t, world.String()+`<gz:policies><include_server_config_plugins>false</include_server_config_plugins></gz:policies>
		<plugin filename="gz-sim-scene-broadcaster-system" name="gz::sim::systems::SceneBroadcaster"/>`)
	content := f.Load(Register, "").Content
	f.UntilShown("10000 entities")
	if rows := len(uitest.Find[*row](content)); rows < 10 || rows > 20 {
		t.Errorf("a list 400 high has %d rows", rows)
	}
}

func TestMovingLeavesTheOutlineAlone(t *testing.T) {
	var store ecs.Store
	entity := store.Create(ecs.None)
	tracker := store.View().Track()
	tracker.Take()
	if component.Pose.Set(&store, entity, spatial.At(1, 2, 3)); changesOutline(tracker.Take()) {
		t.Error("a new pose rebuilds the outline")
	}
	if component.Name.Set(&store, entity, "new"); !changesOutline(tracker.Take()) {
		t.Error("a new name does not")
	}
}
