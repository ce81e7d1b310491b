package breadcrumbs

import (
	"strings"
	"sync/atomic"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// crumb is the model that is dropped. The step loop never waits for its download.
type crumb struct {
	name string
	// model is nil until download, which is then not nil, has brought it.
	model    *sdf.Model
	download chan reading
}

type reading struct {
	model    *sdf.Model
	problems problem.List
}

func (c *crumb) read(setup *system.Setup) error {
	setup.Params.Skip("breadcrumb")
	element := setup.Params.Element().Child("breadcrumb").Child("sdf")
	if element.Child("model") == nil {
		return setup.Params.Place("breadcrumb").Errorf("there is no <breadcrumb> with an <sdf> that holds a <model>")
	}
	c.name, _ = element.Child("model").Attr("name") // The parser reports a missing one.

	var missed atomic.Bool
	local := setup.Loader
	local.Finder = local.Finder.Offline(func() { missed.Store(true) })
	switch read := parse(local, element); {
	case missed.Load():
		c.download = make(chan reading, 1)
		go func(loader sdf.Loader, done chan<- reading) { done <- parse(loader, element) }(setup.Loader, c.download)
	case read.model == nil:
		return read.problems
	default:
		setup.Report.All(read.problems)
		c.model = read.model
	}
	return nil
}

// hasArrived is true once, when a download has ended, well or not.
func (c *crumb) hasArrived(report problem.Reporter) bool {
	select {
	case read := <-c.download:
		report.All(read.problems)
		c.model, c.download = read.model, nil
		return true
	default:
		return false
	}
}

func parse(loader sdf.Loader, element *xmlfile.Element) (read reading) {
	place := element.Place()
	defer func() { // This may run where the server cannot catch a panic.
		if value := recover(); value != nil {
			read = reading{problems: problem.List{place.Errorf("reading the breadcrumb failed: %v", value)}}
		}
	}()
	// The blank lines make a problem in the crumb point at its line in the file.
	document, problems := loader.Parse([]byte(strings.Repeat("\n", max(place.Line-1, 0))+element.String()), place.File)
	if document == nil {
		return reading{problems: problems}
	}
	if document.Model == nil {
		problems.Add(place.Errorf("the breadcrumb is not one <model>"))
	}
	return reading{document.Model, problems}
}
