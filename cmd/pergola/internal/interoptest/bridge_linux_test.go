//go:build interop

package interoptest

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// compareBridgedFields compares, field by field, a message of each topic that a ROS 2 bridge
// would convert. Both come through `gz topic`, so Pergola's types play no part.
func compareBridgedFields(ours, theirs suite, topics ...string) {
	ours.Helper()
	for _, topic := range topics {
		if diff := cmp.Diff(theirs.bridgedFields(topic), ours.bridgedFields(topic), cmpopts.EquateApprox(0, 1e-5)); diff != "" {
			ours.Errorf("%s (-Gazebo +Pergola):\n%s", topic, diff)
		}
	}
}

// incidental matches what cannot be equal: entity ids, a count of frames, and the visual that Gazebo makes up for a light.
var incidental = regexp.MustCompile(`\.id$|\[seq\]\.value|\[sunVisual\]`)

// bridgedFields checks the fields that differ from run to run, and returns the others.
func (s suite) bridgedFields(topic string) fields {
	s.Helper()
	playing := strings.HasPrefix(topic, "/eye/")
	var before uint64
	if playing {
		before = s.iterations()
	}
	f := flatten(s.echoJSON(topic))
	if playing {
		// A frame may be a few periods old when it is published.
		stamp, after := f.takeTime(".header.stamp"), s.iterations()
		if step := stamp.Milliseconds(); stamp%time.Millisecond != 0 || step < int64(before)-200 || step > int64(after)+200 {
			s.Errorf("%s of %s is stamped %v, between steps %d and %d", topic, s.getenv("GZ_PARTITION"), stamp, before, after)
		}
	}
	if strings.HasSuffix(topic, "/clock") {
		if system, played := f.takeTime(".system"), f.takeTime(".real"); time.Since(time.Unix(0, int64(system))).Abs() > patience || played <= 0 {
			s.Errorf("%s of %s has the system time %v and the real time %v", topic, s.getenv("GZ_PARTITION"), system, played)
		}
	}
	// JSON leaves out a zero, but not a rounding error.
	maps.DeleteFunc(f.Numbers, func(path string, x float64) bool { return incidental.MatchString(path) || math.Abs(x) < 1e-9 })
	maps.DeleteFunc(f.Texts, func(path, _ string) bool { return incidental.MatchString(path) })
	return f
}

// fields maps each path in a message to its value.
type fields struct {
	Numbers map[string]float64
	Texts   map[string]string
}

func flatten(message []byte) fields {
	f := fields{map[string]float64{}, map[string]string{}}
	f.add("", message)
	return f
}

// add names an element of a list by its name or key, if it has one.
func (f fields) add(path string, value json.RawMessage) {
	var object map[string]json.RawMessage
	var list []json.RawMessage
	var number float64
	switch {
	case json.Unmarshal(value, &object) == nil:
		for name, member := range object {
			f.add(path+"."+name, member)
		}
	case json.Unmarshal(value, &list) == nil:
		for i, element := range list {
			var named struct{ Name, Key string }
			if json.Unmarshal(element, &named) != nil || named.Name+named.Key == "" {
				named.Name = fmt.Sprint(i)
			}
			f.add(path+"["+named.Name+named.Key+"]", element)
		}
	case json.Unmarshal(value, &number) == nil:
		f.Numbers[path] = number
	default:
		f.Texts[path] = strings.Trim(string(value), `"`)
	}
}

// takeTime removes a gz.msgs.Time and returns it.
func (f fields) takeTime(path string) time.Duration {
	seconds, _ := strconv.ParseInt(f.Texts[path+".sec"], 10, 64) // Zero is left out.
	nanoseconds := f.Numbers[path+".nsec"]
	delete(f.Texts, path+".sec")
	delete(f.Numbers, path+".nsec")
	return time.Duration(seconds)*time.Second + time.Duration(nanoseconds)
}
