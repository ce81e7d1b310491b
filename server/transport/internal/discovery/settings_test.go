package discovery

import (
	"os"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/problem"
)

func settingsOf(variables ...string) (Settings, problem.List) {
	return ReadSettings(func(name string) string {
		for _, variable := range variables {
			if value, ok := strings.CutPrefix(variable, name+"="); ok {
				return value
			}
		}
		return ""
	}, func(name string) bool { return !strings.Contains(name, " ") })
}

func TestPartitionsAreSpelledAsInGazebo(t *testing.T) {
	t.Setenv("GZ_PARTITION", "outside")
	machine, _ := os.Hostname()
	standard := "@/" + machine + ":ana@"
	for partition, want := range map[string]string{"a": "@/a@", "/a": "@/a@", "a/": "@/a@", "a/b": "@/a/b@", "": standard, "a b": standard} {
		if s, _ := settingsOf("USER=ana", "GZ_PARTITION="+partition); s.Prefix != want {
			t.Errorf("%q gives %q, want %q", partition, s.Prefix, want)
		}
	}
	t.Setenv("GZ_PARTITION", "")
	if s, _ := settingsOf(); s.Prefix != "@@" {
		t.Errorf("set but empty gives %q", s.Prefix)
	}
}

func TestPortsGroupAndQueueCanBeChanged(t *testing.T) {
	s, problems := settingsOf("GZ_DISCOVERY_MSG_PORT=5000", "GZ_DISCOVERY_SRV_PORT=5000", "GZ_DISCOVERY_MULTICAST_IP=239.1.2.3", "GZ_TRANSPORT_SNDHWM=0")
	if s.TopicPort != 5000 || s.ServicePort != 5001 || s.Group.String() != "239.1.2.3" || s.MaxQueued != 0 || len(problems) > 0 {
		t.Errorf("settings = %+v, %v", s, problems)
	}
}

func TestAValueThatCannotBeFollowedIsReportedAndOpensNothing(t *testing.T) {
	for _, variables := range []string{
		"GZ_IP=0.0.0.0", "GZ_IP=203.0.113.9", "GZ_IP=robot", "GZ_RELAY=203.0.113.9", "GZ_RELAY=robot", "GZ_PARTITION=a b",
		"GZ_DISCOVERY_MSG_PORT=70000", "GZ_DISCOVERY_SRV_PORT=x", "GZ_DISCOVERY_MULTICAST_IP=203.0.113.9", "GZ_TRANSPORT_SNDHWM=-1",
		"GZ_TRANSPORT_RCVHWM=5", "GZ_TRANSPORT_TOPIC_STATISTICS=1", "GZ_TRANSPORT_USERNAME=ana,GZ_TRANSPORT_PASSWORD=secret",
	} {
		s, problems := settingsOf(strings.Split(variables, ",")...)
		name, _, _ := strings.Cut(variables, "=")
		if len(problems) != 1 || !strings.Contains(problems.Error(), name) || strings.Contains(problems.Error(), "secret") {
			t.Errorf("%s: the problems are %v", variables, problems)
		}
		if s.IP != loopback || s.Group != defaultGroup || s.TopicPort != 10317 || s.ServicePort != 10318 || s.Relays != nil {
			t.Errorf("%s: settings = %+v", variables, s)
		}
	}
}
