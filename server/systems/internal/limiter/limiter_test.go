package limiter_test

import (
	"math"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/systems/internal/limiter"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func parameters(t *testing.T, text string) *xmlfile.Reader {
	t.Helper()
	document, err := xmlfile.Parse([]byte("<plugin>"+text+"</plugin>"), "robot.sdf")
	if err != nil {
		t.Fatal(err)
	}
	return xmlfile.NewReader(document.Roots()[0])
}

func TestSpeedAfterASecond(t *testing.T) {
	for _, c := range []struct {
		limits       string
		target, want float64
	}{
		{"", 7, 7},
		{"<max_velocity>2</max_velocity>", 7, 2},
		{"<max_velocity>2</max_velocity>", -7, -7},
		{"<min_velocity>-3</min_velocity><min_linear_velocity>-1</min_linear_velocity>", -7, -1},
		{"<max_acceleration>3</max_acceleration>", 7, 3},
		{"<max_acceleration>30</max_acceleration>", 7, 7},
		{"<min_acceleration>-3</min_acceleration>", -7, -3},
		{"<max_jerk>4</max_jerk>", 7, 4.0 / 2},
		{"<max_linear_jerk>4</max_linear_jerk><max_acceleration>2</max_acceleration>", 7, 0.5 + 2*0.5},
	} {
		params := parameters(t, c.limits)
		l := limiter.Read(params).Overridden(params, "linear_")
		for range 2 {
			for range 10000 {
				l.Next(c.target, 1e-4)
			}
			if got := l.Next(0, 0); !(math.Abs(got-c.want) < 1e-3) {
				t.Errorf("with %q the speed towards %g is %g, want %g", c.limits, c.target, got, c.want)
			}
			l.Reset()
		}
	}
}

func TestStopsExactly(t *testing.T) {
	l := limiter.Read(parameters(t, "<min_acceleration>-0.7</min_acceleration>"))
	speed := l.Next(0.3, 0.001)
	for range 500 {
		speed = l.Next(0, 0.001)
	}
	if speed != 0 {
		t.Errorf("the speed is %g", speed)
	}
}

func TestLimitsThatCannotBeMetAreReportedOnce(t *testing.T) {
	for limits, want := range map[string]string{
		"<min_velocity>2</min_velocity><max_velocity>1</max_velocity>": "warning: <min_velocity> is above <max_velocity>",
		"<min_acceleration>1</min_acceleration>":                       "warning: <min_acceleration> and <max_acceleration> leave out 0",
		"<max_linear_jerk>-inf</max_linear_jerk>":                      "error: nothing lies between",
	} {
		params := parameters(t, limits)
		limiter.Read(params).Overridden(params, "linear_")
		if got := params.Problems(); len(got) != 1 || !strings.Contains(got[0].Error(), want) {
			t.Errorf("%s gives %v, want %q", limits, got, want)
		}
	}
}
