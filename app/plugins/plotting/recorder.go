package plotting

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/topics"
	"github.com/pergola-sim/pergola/server/introspect"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/msgs/classic"
	"github.com/pergola-sim/pergola/server/msgs/msgtext"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/widgets/plot"
)

// recorder fills the curves' series. It subscribes to no more than they need,
// and takes the samples on a goroutine of its own, since they come at every step.
type recorder struct {
	host     plugin.Host
	node     *transport.Node
	client   *introspect.Client
	types    func() *msgtext.Catalog
	timeItem string
	split    func(whole source, fields []string)
	curves   atomic.Pointer[[]curve]
	// misfits holds the series of the curves whose numbers have been missing, so that each is looked into once.
	misfits sync.Map

	// These belong to the UI thread.
	managerOf     map[string]string
	filters       map[string]*filter
	subscriptions map[string]*transport.Subscription
	clock         *transport.Subscription

	// These belong to the node's goroutine: the time by the clock, and by the last items.
	now, itemsTime float64
	// untimed holds the topics' samples until the clock says which step they belong to.
	untimed []sample
}

type sample struct {
	series *plot.Series
	// stamp is zero if the message has none.
	stamp, value float64
}

// filter is what is asked of one manager.
type filter struct {
	made          *introspect.Filter
	asked, wanted []string
	busy          bool
}

func newRecorder(host plugin.Host, split func(source, []string)) *recorder {
	r := &recorder{
		host: host, node: host.Node().Bus().NewNode(), types: topics.Types(host), split: split,
		timeItem: worldItems + host.World().Name + "?p=time/sim_time",
		filters:  map[string]*filter{}, subscriptions: map[string]*transport.Subscription{},
	}
	r.node.PreferLocal()
	r.client = introspect.NewClient(r.node)
	r.curves.Store(&[]curve{})
	host.OnClose(func() {
		go func() {
			_ = r.client.Close() // A manager that was not told drops the filters by itself.
			r.node.Close()
		}()
	})
	return r
}

func (r *recorder) setManagers(managerOf map[string]string) {
	r.managerOf = managerOf
	r.record(*r.curves.Load())
}

// assumeOnlyManager starts on the items at once if there is no doubt who has them, so
// that a plot from a gui.config does not miss the start of the run while they are listed.
func (r *recorder) assumeOnlyManager(curves []curve) {
	if managers := r.client.Managers(); len(managers) == 1 {
		r.managerOf = map[string]string{r.timeItem: managers[0]}
		for _, c := range curves {
			if c.item != "" {
				r.managerOf[c.item] = managers[0]
			}
		}
	}
}

// record brings the subscriptions into line with some curves.
func (r *recorder) record(curves []curve) {
	curves = slices.Clone(curves)
	r.curves.Store(&curves)
	own, wanted, needsClock := r.managerOf[r.timeItem], map[string][]string{}, false
	for _, c := range curves {
		manager := r.managerOf[c.item]
		if needsClock = needsClock || c.topic != "" || manager != "" && manager != own; manager != "" {
			wanted[manager] = append(wanted[manager], c.item)
		}
		if c.topic != "" && r.subscriptions[c.topic] == nil {
			r.subscribe(c.topic)
		}
	}
	maps.DeleteFunc(r.subscriptions, func(topic string, subscription *transport.Subscription) bool {
		unused := !slices.ContainsFunc(curves, func(c curve) bool { return c.topic == topic })
		if unused {
			subscription.Close()
		}
		return unused
	})
	if wanted[own] != nil {
		wanted[own] = append(wanted[own], r.timeItem)
	}
	for manager := range wanted {
		if r.filters[manager] == nil {
			r.filters[manager] = &filter{}
		}
	}
	for manager, f := range r.filters {
		f.wanted = slices.Compact(slices.Sorted(slices.Values(wanted[manager])))
		r.ask(manager, f)
	}
	r.followClock(needsClock)
}

func (r *recorder) subscribe(topic string) {
	subscription, err := transport.Subscribe(r.node, topic, func(message proto.Message) { r.takeMessage(topic, message) })
	if err != nil {
		r.host.Report(problem.Place{}.Errorf("the topic is not plotted: %v", err))
		return
	}
	r.subscriptions[topic] = subscription
}

func (r *recorder) followClock(needed bool) {
	if !needed && r.clock != nil {
		r.clock.Close()
		r.clock = nil
	} else if needed && r.clock == nil {
		r.clock, _ = transport.Subscribe(r.node, plugin.WorldTopic(r.host, "clock"), r.takeClock) // The server uses the same name.
	}
}

// ask makes one request at a time, and the next when that has been answered.
func (r *recorder) ask(manager string, f *filter) {
	if f.busy || slices.Equal(f.asked, f.wanted) {
		return
	}
	f.busy, f.asked = true, f.wanted
	answered := func(made *introspect.Filter, err error) {
		r.host.Do(func() {
			if f.made, f.busy = made, false; err != nil && len(f.wanted) > 0 {
				r.host.Report(problem.Place{}.Errorf("the items are not plotted: %v", err))
			}
			r.ask(manager, f)
		})
	}
	switch made := f.made; {
	case made == nil && len(f.asked) == 0:
		f.busy = false
	case made == nil:
		r.client.NewFilterAsync(manager, f.asked, r.takeItems, answered)
	case len(f.asked) == 0:
		r.client.RemoveFilterAsync(made, func(error) { answered(nil, nil) })
	default:
		r.client.UpdateFilterAsync(made, f.asked, func(err error) { answered(made, err) })
	}
}

// takeClock ends a step. A sample goes by its stamp, unless it has none or one of another clock.
func (r *recorder) takeClock(clock *msgs.Clock) {
	now := seconds(clock.GetSim().ProtoReflect())
	if now < r.now { // The world was reset, or a log wound back.
		r.untimed = nil
		for _, c := range *r.curves.Load() {
			c.series.CutFrom(now)
		}
	}
	for _, s := range r.untimed {
		if s.stamp <= 0 || s.stamp > now {
			s.stamp = now
		}
		// A paused world repeats itself, and that should not push the run out.
		if last, has := s.series.At(s.stamp); !has || last != (plot.Point{X: s.stamp, Y: s.value}) {
			s.series.Add(s.stamp, s.value)
		}
	}
	r.now, r.untimed = now, r.untimed[:0]
}

func (r *recorder) takeMessage(topic string, message proto.Message) {
	m, stamp := topics.Complete(r.types, message).ProtoReflect(), 0.0
	for _, field := range []string{"header.stamp", "sim_time", "sim"} {
		if stamp == 0 {
			stamp, _ = topics.Number(m, field)
		}
	}
	for _, c := range *r.curves.Load() {
		if c.topic != topic || len(r.untimed) >= plot.MaxPoints {
			continue
		}
		if value, found := topics.Number(m, c.field); found {
			r.untimed = append(r.untimed, sample{c.series, stamp, value})
		} else if _, judged := r.misfits.LoadOrStore(c.series, true); !judged && !r.mayHave(m, c.field) {
			r.host.Do(func() { r.split(c.source, nil) })
		}
	}
}

// mayHave tells a field that a later message may have from one that is misspelt.
func (r *recorder) mayHave(m protoreflect.Message, field string) bool {
	// The program's own type may lack some fields.
	blank, err := r.types().Parse(string(m.Descriptor().FullName()), "")
	return topics.MayHave(m, field) || err == nil && topics.MayHave(blank.ProtoReflect(), field)
}

func (r *recorder) takeItems(values *classic.Param_V) {
	valueOf := func(item string) *classic.Any {
		if at := slices.IndexFunc(values.GetParam(), func(param *classic.Param) bool { return param.GetName() == item }); at >= 0 {
			return values.GetParam()[at].GetValue()
		}
		return nil
	}
	now, turnedBack := r.now, false
	if stamp := valueOf(r.timeItem).GetTimeValue(); stamp != nil {
		now = seconds(stamp.ProtoReflect())
		turnedBack, r.itemsTime = now <= r.itemsTime, now
	}
	for _, c := range *r.curves.Load() {
		if turnedBack && c.item != "" {
			c.series.CutFrom(now)
		}
		if value := valueOf(c.item); value != nil {
			r.takeValue(c, now, value)
		}
	}
}

func (r *recorder) takeValue(c curve, now float64, value *classic.Any) {
	var held protoreflect.Value
	value.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, content protoreflect.Value) bool {
		if field.Name() != "type" {
			held = content
		}
		return true
	})
	number, found := topics.AsNumber(held)
	parts, hasParts := held.Interface().(protoreflect.Message)
	if hasParts {
		number, found = topics.Number(parts, c.field)
	}
	if found {
		c.series.Add(now, number)
	} else if _, told := r.misfits.LoadOrStore(c.series, true); !told {
		var fields []string
		if hasParts && c.field == "" {
			fields = topics.Numbers(parts, false)
		}
		r.host.Do(func() { r.split(c.source, fields) })
	}
}

func seconds(stamp protoreflect.Message) float64 {
	value, _ := topics.Number(stamp, "")
	return value
}
