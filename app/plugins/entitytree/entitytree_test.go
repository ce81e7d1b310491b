package entitytree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

type bench struct {
	*plugintest.Fixture
	host    plugin.Host
	content fyne.CanvasObject
}

func newBench(t *testing.T) bench {
	t.Helper()
	f := plugintest.New(t, plugintest.Crate("a", 0)+plugintest.Crate("b", 2)+`<light name="lamp" type="spot"/>`)
	b := bench{f, f.Host(), f.Load(Register, "").Content}
	b.untilRows("a b lamp")
	return b
}

func (b bench) rows() []*row {
	top := func(r *row) float32 { return b.Driver().AbsolutePositionForObject(r).Y }
	return slices.SortedFunc(slices.Values(uitest.Find[*row](b.content)), func(a, b *row) int { return cmp.Compare(top(a), top(b)) })
}

// untilRows waits for some names, of which the selected ones have a star.
func (b bench) untilRows(want string) {
	b.Until("the rows "+want, func() bool {
		var names []string
		for _, r := range b.rows() {
			if names = append(names, r.name.Text); r.sign.ColorName == theme.ColorNamePrimary {
				names[len(names)-1] += "*"
			}
		}
		return strings.Join(names, " ") == want
	})
}

func (b bench) click(n int, x float32, modifier fyne.KeyModifier) {
	b.rows()[n].MouseUp(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(x, 5)}, Button: desktop.MouseButtonPrimary, Modifier: modifier})
}

func TestTheTreeOpensAndFollowsTheWorld(t *testing.T) {
	b := newBench(t)
	b.click(1, 10, 0)
	b.click(2, 10, 0)
	b.untilRows("a b body paint hull lamp")
	b.host.Apply("Delete", plugin.Remove(b.Entity("a")))
	b.untilRows("b body paint hull lamp")
	b.UntilShown("5 entities|")
}

func TestTheTreeAndTheSelectionStayInStep(t *testing.T) {
	b := newBench(t)
	b.click(0, 200, 0)
	b.click(2, 200, fyne.KeyModifierShift)
	b.untilRows("a* b* lamp*")
	b.click(1, 200, fyne.KeyModifierShortcutDefault)
	if b.untilRows("a* b lamp*"); !slices.Equal(b.host.Selection(), []ecs.Entity{b.Entity("a"), b.Entity("lamp")}) {
		t.Errorf("the selection is %v", b.host.Selection())
	}
	b.host.Select(b.Entity("b::body::hull"))
	b.untilRows("a b body paint hull* lamp")

	var asked ecs.Entity
	plugin.On(b.host, func(request plugin.ContextMenuRequested) { asked = request.Entity })
	if b.rows()[0].MouseUp(&desktop.MouseEvent{Button: desktop.MouseButtonSecondary}); asked != b.Entity("a") {
		t.Errorf("a right click asks for the menu of %v", asked)
	}
}

func TestASearchShowsWhatMatchesAndWhatHoldsIt(t *testing.T) {
	b := newBench(t)
	search := uitest.Find[*widgets.SearchField](b.content)[0]
	search.SetText("HUL")
	b.untilRows("a body hull b body hull")
	b.UntilShown("2 found")
	search.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	search.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
	b.untilRows("a body hull b body hull*")
	search.SetText("model b")
	b.click(0, 10, 0)
	b.untilRows("b body")
	search.SetText("nothing")
	b.untilRows("")
}

func TestTenThousandEntitiesMakeOnlyTheRowsInSight(t *testing.T) {
	var world strings.Builder
	for i := range 2500 {
		world.WriteString(plugintest.Crate(fmt.Sprint("m", i), 0))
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

func BenchmarkTenThousandEntities(b *testing.B) {
	var store ecs.Store
	world := &sdf.World{}
	for i := range 2500 {
		link := &sdf.Link{Name: "body", Visuals: []*sdf.Visual{{Name: "paint"}}, Collisions: []*sdf.Collision{{Name: "hull"}}}
		world.Models = append(world.Models, &sdf.Model{Name: fmt.Sprint("m", i), Links: []*sdf.Link{link}})
	}
	component.CreateWorld(&store, world)
	search := &widgets.SearchField{}
	search.Text = "hull"
	for b.Loop() {
		find(outlineOf(store.View()), search.Matcher(), nil)
	}
}

func TestAnEntityWithAnOldIDStartsClosed(t *testing.T) {
	b := newBench(t)
	b.HandOnIDs(func(ecs.Entity) {
		b.untilRows("a b lamp first")
		b.click(3, 10, 0)
		b.untilRows("a b lamp first body")
	})
	b.untilRows("a b lamp heir")
}
