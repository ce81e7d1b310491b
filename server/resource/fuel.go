package resource

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server/fuel"
)

// standInOwner has the Fuel models that so many worlds include that they must open with no network.
const standInOwner = "OpenRobotics"

var (
	// standIns maps those models' names, in lower case, to the stand-ins among the assets.
	standIns = map[string]string{
		"sun": "sun", "ground plane": "ground_plane", "construction cone": "construction_cone", "gazebo": "gazebo",
	}
	// classicModels maps the two URIs that Gazebo Classic always knew to the same models on Fuel.
	classicModels = map[string]string{"model://sun": "Sun", "model://ground_plane": "Ground Plane"}
)

// remote is a Finder's way to Fuel.
type remote struct {
	ctx    context.Context
	client *fuel.Client
	// missed, if set, is called in place of a download.
	missed func()
	// reasons holds, for the path of each stand-in given out, why that was.
	reasons *sync.Map
}

func newRemote(getenv func(string) string) remote {
	return remote{ctx: context.Background(), client: fuel.NewClient(fuel.Options{Getenv: getenv}), reasons: &sync.Map{}}
}

// WithFuel returns a copy of f that fetches Fuel's URLs through a client, and so
// downloads if that may. Downloads fail once ctx has ended.
func (f *Finder) WithFuel(ctx context.Context, client *fuel.Client) *Finder {
	online := *f
	online.remote.ctx, online.remote.client = ctx, client
	return &online
}

// Offline returns a copy of f that never waits for a server. Where f would have
// downloaded, the copy calls missed, from any goroutine, and finds nothing.
func (f *Finder) Offline(missed func()) *Finder {
	offline := *f
	offline.remote.missed = missed
	return &offline
}

// Prefetch downloads, side by side, those of some URIs that are Fuel URLs and
// are not in the cache. Failures are left for whoever then seeks each one.
func (f *Finder) Prefetch(uris []string) {
	var downloads sync.WaitGroup
	started := map[fuel.URL]bool{}
	for _, uri := range uris {
		u, err := fuel.ParseURL(uri)
		if u.File = ""; err != nil || started[u] {
			continue
		}
		if started[u] = true; f.remote.missed == nil && f.remote.wouldDownload(u) {
			downloads.Go(func() { _, _ = f.remote.client.Fetch(f.remote.ctx, u) })
		}
	}
	downloads.Wait()
}

// StandIn returns the SDF of a stand-in, and a warning that says why it is used,
// if path is one that [Finder.Model] has given for a model that it could not get.
func (f *Finder) StandIn(path string) (content []byte, warning string, ok bool) {
	value, _ := f.remote.reasons.Load(path)
	used, ok := value.(standIn)
	if !ok {
		return nil, "", false
	}
	return assets.StandIn(used.name), used.warning, true
}

type standIn struct{ name, warning string }

func isURL(uri string) bool {
	return strings.HasPrefix(uri, "http://") || strings.HasPrefix(uri, "https://")
}

func (r remote) wouldDownload(u fuel.URL) bool {
	return r.client.CanDownload() && !r.client.IsCached(u)
}

// cached finds a Fuel model's folder, a world's file, or one file of either, in the cache or else on its server.
func (f *Finder) cached(uri string) (string, error) {
	r := f.remote
	u, err := fuel.ParseURL(uri)
	if err != nil {
		return "", notFoundError(fmt.Sprintf("cannot find it: %v", err))
	}
	if r.missed != nil && r.wouldDownload(u) {
		r.missed()
		return "", fmt.Errorf("%q %w", uri, errNotYet)
	}
	path, err := r.client.Fetch(r.ctx, u)
	switch folder := r.client.CacheFolder(u); {
	case err == nil || r.ctx.Err() != nil:
		return path, err
	case folder == "":
		return "", notFoundError(fmt.Sprintf("cannot find %q, as there is no Fuel cache; set GZ_FUEL_CACHE_PATH or HOME", uri))
	case errors.Is(err, fuel.ErrOffline):
		return "", notFoundError(fmt.Sprintf("cannot find %q in the Fuel cache, and downloads are off; tried %s; "+
			"fetch it with `pergola fuel download`, or set GZ_FUEL_CACHE_PATH to a cache that has it", uri, folder))
	case r.client.IsCached(u):
		return "", notFoundError(fmt.Sprintf("cannot find %q: %v", uri, err))
	default:
		return "", notFoundError(fmt.Sprintf("cannot find %q in the Fuel cache; tried %s; %v", uri, folder, err))
	}
}

var errNotYet = errors.New("has not been downloaded yet")

// orStandIn returns a stand-in, if there is one, for a model that was not found because of err.
func (f *Finder) orStandIn(uri string, err error) (string, error) {
	r := f.remote
	u, notURL := fuel.ParseURL(uri)
	if name, classic := classicModels[strings.TrimRight(uri, "/")]; classic {
		u, notURL = fuel.URL{Server: fuel.DefaultServer, Owner: standInOwner, Kind: fuel.Models, Name: name}, nil
		if r.client.IsCached(u) {
			return r.client.Fetch(r.ctx, u)
		}
	}
	name := standIns[strings.ToLower(u.Title())]
	if notURL != nil || name == "" || !strings.EqualFold(u.Owner, standInOwner) || u.Kind != fuel.Models || u.File != "" ||
		errors.Is(err, errNotYet) || r.ctx.Err() != nil {
		return "", err
	}
	if !isURL(uri) {
		err = fmt.Errorf("%s is on no search path; for the real one, run `pergola fuel download '%s'`", uri, u)
	}
	path := "(stand-in for " + uri + ")"
	r.reasons.Store(path, standIn{name, fmt.Sprintf("a simple stand-in takes the place of %s: %v", u.Title(), err)})
	return path, nil
}
