package breadcrumbs_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/fuel/fueltest"
	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
)

func TestTheWorldGoesOnWhileACrumbIsDownloaded(t *testing.T) {
	remote := fueltest.NewServer(t)
	relay := remote.Add(fueltest.Model("Acme", "relay", bodytest.Model("relay", "0 0 0", "static=true", bodytest.Link("l", 1))))
	for url, fault := range map[string]string{relay: "", remote.URL + "/1.0/Acme/models/unknown": "unknown"} {
		gate := make(chan struct{})
		remote.Intercept(func(_ http.ResponseWriter, request *http.Request) bool {
			select {
			case <-gate:
			case <-request.Context().Done():
			}
			return false
		})
		crumb := bodytest.Model("crumb", "0 0 0", "static=true", "<include><uri>"+url+"</uri></include>")
		plugin := bodytest.Plugin("breadcrumbs", "Breadcrumbs", `breadcrumb=<sdf version="1.11">`+crumb+"</sdf>")
		w := servertest.Start(t, server.Config{SDF: servertest.World(bodytest.Model("robot", "0 0 9", bodytest.Link("l", 1), plugin)), Download: true})
		remaining := servertest.Listen[*msgs.Int32](t, w, deploy+"/remaining")
		w.Publish(deploy, "")
		w.Step(500) // The robot falls by over a metre.
		w.Expect("still being downloaded")

		close(gate)
		for deadline := time.Now().Add(time.Minute); len(remaining()) == 0; w.Step(1) {
			if time.Now().After(deadline) {
				t.Fatal("the request was never answered")
			}
		}
		if fault != "" {
			w.Expect(fault, "no breadcrumb was dropped")
		} else if w.Expect(); component.FindAnywhere(w.View(), component.Model, "crumb_0") == ecs.None || w.Pose("crumb_0").Position.Z != 9 {
			t.Error("the crumb is not where it was asked for")
		}
	}
}
