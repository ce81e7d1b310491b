package usercommands

import (
	"encoding/xml"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// order is a request to create something, with what has been read for it.
type order struct {
	request  *msgs.EntityFactory
	document *sdf.Document // nil for a clone, and after an error
	problems problem.List
}

// download is a batch of orders that is being read off the step loop.
type download struct {
	orders chan []order
	finish func([]order, error)
}

// readThen reads some requests for finish. It does so at once for what is on this
// machine, so that the step at which it appears does not depend on a goroutine. If anything
// must be downloaded, the whole batch waits for it while the world goes on. It
// reports whether that is so.
func (c *commands) readThen(requests []*msgs.EntityFactory, finish func([]order, error)) (waiting bool) {
	var missed atomic.Bool
	local := c.loader
	local.Finder = c.loader.Finder.Offline(func() { missed.Store(true) })
	if orders := readAll(local, requests); !missed.Load() {
		finish(orders, nil)
		return false
	}
	pending := download{make(chan []order, 1), finish}
	c.downloads = append(c.downloads, pending)
	go func(loader sdf.Loader) { pending.orders <- readAll(loader, requests) }(c.loader)
	return true
}

// PreUpdate creates what has arrived.
func (c *commands) PreUpdate(step system.Step, _ *ecs.Store) {
	c.hands.Apply(step)
	c.downloads = slices.DeleteFunc(c.downloads, func(pending download) bool {
		select {
		case orders := <-pending.orders:
			pending.finish(orders, nil)
			return true
		default:
			return false
		}
	})
}

// Reset calls off what was asked of the world before it. The services stay up, and
// the edits that it took back can be redone.
func (c *commands) Reset(system.Step, *ecs.Store) {
	c.hands.LetGo()
	c.announceHistory(c.history.Rewind())
	for _, pending := range c.downloads {
		pending.finish(nil, errors.New("nothing is created: the world was reset during the download"))
	}
	c.downloads = nil
}

func readAll(loader sdf.Loader, requests []*msgs.EntityFactory) []order {
	orders := make([]order, len(requests))
	entities := 0
	for i, request := range requests {
		orders[i].request = request
		if entities > sdf.MaxEntities { // No world could take it, and reading it costs memory.
			orders[i].problems = problem.From(errFull, problem.Place{})
			continue
		}
		orders[i].document, orders[i].problems = read(loader, request)
		entities += entitiesIn(orders[i].document)
	}
	return orders
}

func read(loader sdf.Loader, request *msgs.EntityFactory) (document *sdf.Document, problems problem.List) {
	// This may run where the server cannot catch a panic, and one bad file should cost only its own request.
	defer func() {
		if value := recover(); value != nil {
			document, problems = nil, problem.List{problem.Place{}.Errorf("reading the description failed: %v", value)}
		}
	}()
	switch from := request.GetFrom().(type) {
	case *msgs.EntityFactory_Sdf:
		return loader.Parse([]byte(from.Sdf), "(SDF given to create)")
	case *msgs.EntityFactory_SdfFilename:
		return readFile(loader, from.SdfFilename)
	case *msgs.EntityFactory_Light:
		light := from.Light.SDF()
		return &sdf.Document{Light: &light}, nil
	case *msgs.EntityFactory_CloneName:
		return nil, nil
	}
	return nil, problem.List{problem.Place{}.Errorf("there is nothing to create").Advise("give sdf, sdf_filename, light or clone_name")}
}

func readFile(loader sdf.Loader, uri string) (*sdf.Document, problem.List) {
	path, err := loader.Finder.Model(uri, "")
	if err != nil {
		return nil, problem.From(err, problem.Place{})
	}
	document, problems := loader.Load(path)
	if document == nil || document.Model == nil {
		return document, problems
	}
	// When the world is written out, the model is an include, so that its own paths still hold.
	if absolute, err := filepath.Abs(path); err == nil && !strings.Contains(uri, "://") {
		uri = absolute
	}
	text, _ := xml.Marshal(struct { // a string always marshals
		XMLName xml.Name `xml:"include"`
		URI     string   `xml:"uri"`
	}{URI: uri})
	if include, err := xmlfile.Parse(text, uri); err == nil {
		model := *document.Model
		model.Include = include.Roots()[0]
		return &sdf.Document{Model: &model}, problems
	}
	return document, problems
}
