package server

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/transport"
)

const resourcePathVariable = "GZ_SIM_RESOURCE_PATH"

// resourcePaths is an environment whose GZ_SIM_RESOURCE_PATH can grow while the server runs.
type resourcePaths struct {
	environment func(string) string
	mutex       sync.Mutex // files are also sought off the step loop
	added       []string
}

func (r *resourcePaths) getenv(name string) string {
	if name == resourcePathVariable {
		return strings.Join(r.list(), string(filepath.ListSeparator))
	}
	return r.environment(name)
}

func (r *resourcePaths) list() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	paths := append(filepath.SplitList(r.environment(resourcePathVariable)), r.added...)
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

func (r *resourcePaths) add(path string) {
	if !slices.Contains(r.list(), path) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.added = append(r.added, path)
	}
}

func (r *resourcePaths) serve(node *transport.Node, report problem.Reporter) error {
	const prefix = "/gazebo/resource_paths"
	changes, err := transport.Advertise[*msgs.StringMsg_V](node, prefix)
	finder := resource.NewFinder(r.getenv) // one that never downloads, since it runs on the step loop
	return errors.Join(err,
		transport.Serve(node, prefix+"/get", func(_ *msgs.Empty, reply func(*msgs.StringMsg_V)) {
			reply(&msgs.StringMsg_V{Data: r.list()})
		}),
		transport.Serve(node, prefix+"/add", func(request *msgs.StringMsg_V, reply func(*msgs.Empty)) {
			for _, path := range request.GetData() {
				r.add(path)
			}
			changes.Publish(&msgs.StringMsg_V{Data: r.list()})
			reply(&msgs.Empty{})
		}),
		transport.Serve(node, prefix+"/resolve", func(request *msgs.StringMsg, reply func(*msgs.StringMsg)) {
			path, err := finder.Model(request.GetData(), "")
			if err != nil {
				path, err = finder.File(request.GetData(), "")
			}
			if err == nil {
				path, err = filepath.Abs(path)
			}
			if err != nil {
				report(problem.Place{File: prefix + "/resolve"}.Warningf("%v", err))
			}
			reply(&msgs.StringMsg{Data: path})
		}),
	)
}
