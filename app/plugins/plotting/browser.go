package plotting

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/pulse"
	"github.com/pergola-sim/pergola/app/plugins/internal/topics"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/introspect"
	"github.com/pergola-sim/pergola/server/msgs/classic"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// browser lists what can be plotted: the entities, other items, and the topics.
type browser struct {
	host      plugin.Host
	client    *introspect.Client
	sampler   *topics.Sampler
	isPlotted func(source) bool
	toggle    func(source)
	onCatalog func(map[string]string)

	// offers holds the items of each manager that has been asked.
	offers  map[string][]string
	watches map[string]*transport.Subscription
	catalog catalog
	// sortings counts the catalogs that were begun, so that a late one is dropped.
	sortings int
	topics   []transport.TopicInfo
	// opened holds the entities and topics that show their values, and fields what is known of a topic's or an item's.
	opened map[string]bool
	fields map[string][]string

	content fyne.CanvasObject
	search  *widgets.SearchField
	rows    *widgets.Rows
	actions []func()
}

// catalog is the items of all managers, sorted for showing.
type catalog struct {
	entities, others []string
	itemsOf          map[string][]string
	managerOf        map[string]string
}

func newBrowser(host plugin.Host, isPlotted func(source) bool, toggle func(source), onCatalog func(managerOf map[string]string)) *browser {
	b := &browser{
		host: host, client: introspect.NewClient(host.Node()), sampler: topics.NewSampler(host), isPlotted: isPlotted, toggle: toggle, onCatalog: onCatalog,
		offers: map[string][]string{}, watches: map[string]*transport.Subscription{}, opened: map[string]bool{}, fields: map[string][]string{},
	}
	b.rows = widgets.NewRows(func(row int) { b.actions[row]() })
	b.search = widgets.NewSearchField("Entity, item or topic", func(string) { b.update() })
	b.search.OnKey = b.rows.Steer
	b.content = container.NewBorder(b.search, nil, nil, nil, b.rows)
	plugin.On(host, func(plugin.SelectionChanged) { b.update() })
	b.survey()
	new(pulse.Pulse).Start(host, time.Second, b.survey)
	return b
}

// survey notices topics and managers that come and go.
func (b *browser) survey() {
	managers := b.client.Managers()
	for manager, watch := range b.watches {
		if !slices.Contains(managers, manager) {
			watch.Close()
			delete(b.watches, manager)
			b.setOffer(manager, nil)
		}
	}
	for _, manager := range managers {
		if b.watches[manager] == nil {
			b.watch(manager)
		}
	}
	if published := topics.Published(b.host.Node().Bus()); !slices.EqualFunc(published, b.topics, func(a, b transport.TopicInfo) bool { return a.Name == b.Name }) {
		b.topics = published
		b.update()
	}
}

func (b *browser) watch(manager string) {
	watch, err := transport.Subscribe(b.host.Node(), "/introspection/"+manager+"/items_update", func(list *classic.Param_V) {
		items := make([]string, len(list.GetParam()))
		for i, param := range list.GetParam() {
			items[i] = param.GetValue().GetStringValue()
		}
		b.setOffer(manager, items)
	})
	if err != nil {
		return
	}
	b.watches[manager] = watch
	b.client.ItemsAsync(manager, func(items []string, err error) {
		if err == nil {
			b.setOffer(manager, items)
		} else if b.watches[manager] == watch { // The next survey tries again.
			watch.Close()
			delete(b.watches, manager)
		}
	})
}

// setOffer sorts the items in the background, as a large world has a hundred thousand.
func (b *browser) setOffer(manager string, items []string) {
	b.offers = maps.Clone(b.offers)
	if b.offers[manager] = items; items == nil {
		delete(b.offers, manager)
	}
	b.sortings++
	offers, sorting := b.offers, b.sortings
	world := worldItems + b.host.World().Name
	b.host.Go(func(context.Context) {
		sorted := sortItems(offers, world)
		b.host.Do(func() {
			if sorting == b.sortings {
				b.catalog = sorted
				b.onCatalog(sorted.managerOf)
				b.update()
			}
		})
	})
}

// sortItems leaves out the entities of other worlds, whose time is not this one's.
func sortItems(offers map[string][]string, world string) catalog {
	c := catalog{itemsOf: map[string][]string{}, managerOf: map[string]string{}}
	for _, manager := range slices.Sorted(maps.Keys(offers)) {
		for _, item := range offers[manager] {
			foreign := strings.HasPrefix(item, worldItems) && !strings.HasPrefix(item, world+"/") && !strings.HasPrefix(item, world+"?")
			if foreign || c.managerOf[item] != "" {
				continue
			}
			c.managerOf[item] = manager
			if entity, _, _ := parseItem(item); entity != "" {
				c.itemsOf[entity] = append(c.itemsOf[entity], item)
			} else if !strings.HasPrefix(item, worldItems) {
				c.others = append(c.others, item)
			}
		}
	}
	c.entities = slices.Sorted(maps.Keys(c.itemsOf))
	return c
}

// learn notes the fields that an item has turned out to have.
func (b *browser) learn(item string, fields []string) {
	if len(fields) > 0 {
		b.fields[item] = fields
	}
}

// update lists the selected entities first. Links are shown only for those, or in a search.
func (b *browser) update() {
	matches, list := b.search.Matcher(), &listing{}
	selected := map[string]bool{}
	for _, entity := range b.host.Selection() {
		if name := component.ScopedName(b.host.Entities(), entity); b.catalog.itemsOf[name] != nil && matches(name) {
			selected[name] = true
			b.listEntity(list.under("Selected"), name)
		}
	}
	for _, item := range b.catalog.others {
		if matches(item) {
			b.listItem(list.under("Items"), item, 0)
		}
	}
	for _, entity := range b.catalog.entities {
		model, _, isPart := strings.Cut(entity, "::")
		if inSight := !isPart || b.opened[model] || b.search.Text != ""; inSight && matches(entity) && !selected[entity] {
			b.listEntity(list.under("Entities"), entity)
		}
	}
	for _, topic := range b.topics {
		if matches(topic.Name) {
			b.listTopic(list.under("Topics"), topic)
		}
	}
	b.actions = list.actions
	b.rows.Set(list.rows)
}

type listing struct {
	rows    []widgets.Row
	actions []func()
	heading string
}

func (l *listing) add(row widgets.Row, action func()) {
	l.rows, l.actions = append(l.rows, row), append(l.actions, action)
}

func (l *listing) under(heading string) *listing {
	if heading != l.heading {
		l.heading = heading
		l.add(widgets.Row{Text: heading, Heading: true}, nil)
	}
	return l
}

// listBranch adds a row that opens and closes, and reports whether it is open.
func (b *browser) listBranch(list *listing, name string, toggled func(open bool)) bool {
	row := widgets.Row{Icon: icon.ChevronRight, Text: name}
	if b.opened[name] {
		row.Icon = icon.ChevronDown
	}
	list.add(row, func() {
		b.opened[name] = !b.opened[name]
		toggled(b.opened[name])
		b.update()
	})
	return b.opened[name]
}

func (b *browser) listEntity(list *listing, entity string) {
	if b.listBranch(list, entity, func(bool) {}) {
		for _, item := range slices.SortedStableFunc(slices.Values(b.catalog.itemsOf[entity]), byInterest) {
			b.listItem(list, item, 1)
		}
	}
}

// byInterest puts a pose before velocities, those before accelerations, and linear before angular.
func byInterest(a, b string) int {
	rank := func(item string) int {
		return slices.IndexFunc([]string{"pose", "linear_velocity", "angular_velocity", "linear_acceleration", "angular_acceleration"},
			func(suffix string) bool { return strings.HasSuffix(item, suffix) })
	}
	return rank(a) - rank(b)
}

func (b *browser) listItem(list *listing, item string, depth int) {
	_, _, fields := parseItem(item)
	if learnt := b.fields[item]; learnt != nil {
		fields = learnt
	}
	for _, field := range fields {
		b.listSource(list, source{item: item, field: field}, depth)
	}
}

func (b *browser) listTopic(list *listing, topic transport.TopicInfo) {
	open := b.listBranch(list, topic.Name, func(open bool) {
		if b.sampler.Stop(topic.Name); open {
			b.sampler.Sample(topic, func(message proto.Message, isBlank bool) {
				b.fields[topic.Name] = topics.Numbers(message.ProtoReflect(), isBlank)
				b.update()
			})
		}
	})
	if !open {
		return
	}
	if len(b.fields[topic.Name]) == 0 {
		list.add(widgets.Row{Depth: 1, Note: "No numbers so far", Heading: true}, nil)
	}
	for _, field := range b.fields[topic.Name] {
		b.listSource(list, source{topic: topic.Name, field: field}, 1)
	}
}

func (b *browser) listSource(list *listing, s source, depth int) {
	row := widgets.Row{Depth: depth, Icon: icon.Plot, IconColor: theme.ColorNameDisabled, Text: s.label()}
	if b.isPlotted(s) {
		row.Icon, row.IconColor = icon.Check, theme.ColorNamePrimary
	}
	list.add(row, func() { b.toggle(s) })
}
