package statelog_test

import (
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/statelog"
)

func TestExport(t *testing.T) {
	f := record(t, yard, statelog.Options{})
	const awkward = `=cmd("a,b"); DROP TABLE messages`
	fixed := strings.Replace(crate, "<link", "<static>true</static><link", 1)
	send(f, "/world/yard/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: fixed}, Name: awkward})
	runYard(f, 1200, false)
	log, err := statelog.Open(t.Context(), finish(f), func(p problem.Problem) { t.Error(p) })
	must(t, err)
	defer log.Close()

	for want, selection := range map[string]statelog.Selection{
		`time,type,name,x,y,z,qw,qx,qy,qz
0.5,model,ball,5,0,8.7475,1,0,0,0
0.5,link,ball::body,5,0,8.7475,1,0,0,0
0.5,actor,walker,2,3,1,1,0,0,0
`: {NoJoints: true, Names: []string{"ball", "walker"}, From: 500 * ms, To: 500 * ms},
		`time,type,name,x,y,z,qw,qx,qy,qz,axis,position,velocity
1,link,mill::sail,0,0,2,0.540302306,0,0,0.841470985,,,
1,joint,mill::axle,,,,,,,,0,2,2
`: {Names: []string{"mill::sail", "mill::axle"}, From: 1000 * ms, To: 1000 * ms},
		`time,type,name,axis,position,velocity
0,joint,mill::axle,0,0,0
0.5,joint,mill::axle,0,1,2
1,joint,mill::axle,0,2,2
`: {NoPoses: true, Period: 500 * ms},
		`time,type,name,x,y,z,qw,qx,qy,qz
0.001,link,"'=cmd(""a,b""); DROP TABLE messages::body",0,-5,20,1,0,0,0
`: {NoJoints: true, Names: []string{awkward + "::body"}},
	} {
		var got strings.Builder
		if must(t, log.Export(t.Context(), &got, selection)); got.String() != want {
			t.Errorf("%+v gives\n%swant\n%s", selection, &got, want)
		}
	}
	if err := log.Export(t.Context(), new(strings.Builder), statelog.Selection{Names: []string{"bal"}}); err == nil {
		t.Error("a name that nothing has is accepted")
	}
	if err := log.Export(t.Context(), new(strings.Builder), statelog.Selection{From: 1201 * ms}); err == nil || !strings.Contains(err.Error(), "from 0 s to 1.2 s") {
		t.Errorf("times after the end give %v", err)
	}
}
