package server_test

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/fuel"
	"github.com/pergola-sim/pergola/server/fuel/fueltest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/resource"
)

func includeURI(uri string) string { return "<include><uri>" + uri + "</uri></include>" }

func fuelModel(name, content string) fueltest.Item {
	return fueltest.Model("Acme", name, `<model name="`+name+`"><link name="link"/>`+content+`</model>`)
}

func homeOnly(t *testing.T) func(string) string {
	t.Helper()
	return servertest.Env(map[string]string{"HOME": t.TempDir()})
}

func TestAWorldsIncludesAreDownloadedSideBySideAndThenNeedNoServer(t *testing.T) {
	remote := fueltest.NewServer(t)
	nested := remote.Add(fuelModel("wheel", ""))
	world := servertest.World(includeURI(remote.Add(fuelModel("cart", includeURI(nested)))) + includeURI(remote.Add(fuelModel("Red Cone", ""))))
	// Neither of the first two is answered until both have been asked for.
	var both sync.WaitGroup
	both.Add(2)
	remote.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/storage/1" || r.URL.Path == "/storage/2" {
			both.Done()
			both.Wait()
		}
		return false
	})
	config := server.Config{SDF: world, Getenv: homeOnly(t)}
	for _, config.Download = range []bool{true, false} {
		f := servertest.Start(t, config)
		f.Entity("cart::wheel::link")
		f.Entity("Red Cone::link")
		f.Expect()
	}
	if asked := len(remote.Requests()); asked != 6 {
		t.Errorf("%d requests, want a link and an archive for each of three models", asked)
	}
}

func TestAWorldOpensByItsURL(t *testing.T) {
	url := fueltest.NewServer(t).Add(fueltest.Item{Owner: "Acme", Kind: "worlds", Name: "Yard", Files: map[string]string{
		"yard.sdf": servertest.World(`<model name="shed"><link name="link"/></model>`),
	}})
	servertest.Start(t, server.Config{File: url, Download: true}).Entity("shed")
}

func TestAFailedDownloadIsRefusedWithItsLineAndCause(t *testing.T) {
	remote := fueltest.NewServer(t)
	_, err := server.New(server.Config{
		SDF: servertest.World("\n" + includeURI(remote.URL+"/1.0/Acme/models/absent")), Download: true, Getenv: homeOnly(t),
	})
	if err == nil || !regexp.MustCompile(`:2: error: .*acme.models.absent.*404`).MatchString(err.Error()) || len(remote.Requests()) != 1 {
		t.Errorf("error = %v after %d requests", err, len(remote.Requests()))
	}
}

func TestLoadingCanBeCancelledAndThenUsesNoStandIn(t *testing.T) {
	remote := fueltest.NewServer(t)
	ctx, cancel := context.WithCancel(t.Context())
	remote.Intercept(func(_ http.ResponseWriter, r *http.Request) bool { cancel(); <-r.Context().Done(); return true })
	_, err := server.Load(ctx, server.Config{
		SDF: servertest.World(includeURI(remote.URL + "/1.0/OpenRobotics/models/Sun")), Download: true, Getenv: homeOnly(t),
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v, want context.Canceled", err)
	}
}

func TestStandInsTakeThePlaceOfWellKnownModels(t *testing.T) {
	const base = fuel.DefaultServer + "/1.0/OpenRobotics/models/"
	for uri, entity := range map[string]string{
		base + "Sun": "sun", base + "Ground%20Plane/5": "ground_plane::link::collision", base + "gazebo": "Gazebo::link::roof",
		base + "Construction Cone": "Construction Cone::link::base", "model://sun": "sun", "model://ground_plane/": "ground_plane",
	} {
		f := servertest.Start(t, server.Config{SDF: servertest.World("\n" + includeURI(uri))})
		f.Entity(entity)
		f.Expect(":2: warning: a simple stand-in takes the place of")
	}
	for _, uri := range []string{base + "Ambulance", fuel.DefaultServer + "/1.0/Acme/models/Sun", "model://gazebo"} {
		if _, err := server.New(server.Config{SDF: servertest.World(includeURI(uri)), Getenv: homeOnly(t)}); err == nil {
			t.Errorf("%s has a stand-in", uri)
		}
	}
}

func TestTheRealModelBeatsItsStandIn(t *testing.T) {
	remote := fueltest.NewServer(t)
	world := servertest.World(includeURI(remote.URL + "/1.0/OpenRobotics/models/Sun"))
	servertest.Start(t, server.Config{SDF: world, Download: true}).Expect("404")

	remote.Add(fueltest.Model("OpenRobotics", "Sun", `<light name="real" type="directional"/>`))
	f := servertest.Start(t, server.Config{SDF: world, Download: true})
	f.Entity("real")
	f.Expect()
}

func TestAnOfflineFinderOnlyTellsThatADownloadIsNeeded(t *testing.T) {
	remote, getenv := fueltest.NewServer(t), homeOnly(t)
	url := remote.Add(fueltest.Model("OpenRobotics", "Sun", ""))
	online := resource.NewFinder(getenv).WithFuel(t.Context(), fuel.NewClient(fuel.Options{Download: true, Getenv: getenv}))
	misses := 0
	offline := online.Offline(func() { misses++ })
	offline.Prefetch([]string{url})
	if path, err := offline.Model(url, ""); err == nil || misses != 1 || len(remote.Requests()) > 0 {
		t.Errorf("found %q with %d misses and %d requests", path, misses, len(remote.Requests()))
	}
	online.Prefetch([]string{url})
	if _, err := offline.Model(url, ""); err != nil || misses != 1 {
		t.Errorf("once cached: %v with %d misses", err, misses)
	}
}

func TestFuelPreviewFallsUnlessItsOwnSystemShutsPhysicsOut(t *testing.T) {
	asShipped, _ := assets.World("fuel_preview")
	policyOff := strings.Replace(string(asShipped), ">true<", ">false<", 1)
	noSystems := regexp.MustCompile(`<plugin [^>]*/>`).ReplaceAllString(policyOff, "")
	for world, falls := range map[string]bool{string(asShipped): true, policyOff: false, noSystems: true} {
		f := servertest.Start(t, server.Config{SDF: world})
		f.Step(500)
		if z := f.Pose("Construction Cone").Position.Z; (z < -1) != falls || !falls && z != 0 {
			t.Errorf("the cone is at z = %v, and falls should be %v in\n%s", z, falls, world)
		}
	}
}
