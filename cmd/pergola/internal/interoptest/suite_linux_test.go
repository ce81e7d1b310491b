package interoptest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/msgs"
)

// attemptTime bounds one run of a tool that is tried again if it fails.
const attemptTime = 15 * time.Second

// suite is the programs of Pergola or of Gazebo, on a host.
type suite struct {
	host
	program string
	// lossy says that an attempt may fail by chance. Gazebo drops a message or a first call now and then.
	lossy bool
}

func pergolaOn(h host) suite { return suite{host: h, program: "pergola"} }

// debugMarker is the line that some builds of protobuf put before each message.
var debugMarker = regexp.MustCompile(`(?m)^goo\.gle/\S+ *\n`)

// try runs a tool once. It counts a call that timed out as a failure, which `gz service` does not.
func (s suite) try(args ...string) (string, error) {
	limit := patience
	if s.lossy {
		limit = attemptTime
	}
	p := s.start(s.program, args...)
	text, err := p.wait(limit)
	if err == nil && strings.Contains(p.stderr.String(), "timed out") {
		err = fmt.Errorf("%q timed out", args)
	}
	return debugMarker.ReplaceAllString(text, ""), err
}

// persist repeats an attempt only if it may fail by chance. Otherwise it has to succeed at once.
func (s suite) persist(attempt func() error) {
	s.Helper()
	if s.lossy {
		s.eventually(attempt)
	} else {
		s.must(attempt())
	}
}

// run returns the output of a tool that can safely run twice.
func (s suite) run(args ...string) (text string) {
	s.Helper()
	s.persist(func() (err error) {
		text, err = s.try(args...)
		return err
	})
	return text
}

func (s suite) callArgs(service, requestType, replyType, request string) []string {
	timeout := "60000"
	if s.lossy {
		timeout = "5000"
	}
	return []string{"service", "-s", service, "--reqtype", "gz.msgs." + requestType, "--reptype", "gz.msgs." + replyType, "--timeout", timeout, "--req", request}
}

func (s suite) call(service, requestType, replyType, request string) string {
	s.Helper()
	return s.run(s.callArgs(service, requestType, replyType, request)...)
}

// command calls a service of the world that answers true.
func (s suite) command(service, requestType, request string) {
	s.Helper()
	if reply := s.call("/world/lab/"+service, requestType, "Boolean", request); reply != "data: true\n\n" {
		s.Fatalf("%s answered %q", service, reply)
	}
}

// serve starts a paused server on a world named "lab", and waits until it runs its loop.
func (s suite) serve(file string) *process {
	s.Helper()
	server := s.start(s.program, "sim", "-s", "--headless-rendering", file)
	s.Cleanup(func() {
		if s.Failed() {
			s.Logf("%s sim said:\n%s%s", s.program, &server.stdout, &server.stderr)
		}
	})
	_, err := s.start("pergola", "topic", "-e", "-n", "1", "-t", "/world/lab/stats").wait(patience)
	s.must(err)
	return server
}

// echoJSON returns the next message of a topic.
func (s suite) echoJSON(topic string) []byte {
	s.Helper()
	// `gz topic -n 1` can print a second message as it ends.
	line, _, _ := strings.Cut(s.run("topic", "-e", "-n", "1", "--json-output", "-t", topic), "\n")
	if !json.Valid([]byte(line)) {
		s.Fatalf("%s gave %q", topic, line)
	}
	return []byte(line)
}

func (s suite) echo(topic string, into proto.Message) {
	s.Helper()
	s.must(protojson.Unmarshal(s.echoJSON(topic), into))
}

func (s suite) iterations() uint64 {
	s.Helper()
	var stats msgs.WorldStatistics
	s.echo("/world/lab/stats", &stats)
	return stats.GetIterations()
}

// step takes steps in a paused world, and checks that it took exactly so many.
func (s suite) step(count uint64) {
	s.Helper()
	start := s.iterations()
	s.persist(func() error {
		_, err := s.try(s.callArgs("/world/lab/control", "WorldControl", "Boolean", fmt.Sprintf("pause: true, multi_step: %d", count))...)
		if err != nil && s.iterations() > start {
			return nil // Only the reply was lost.
		}
		return err
	})
	s.eventually(func() error {
		if now := s.iterations(); now != start+count {
			return fmt.Errorf("the world is at step %d, want %d", now, start+count)
		}
		return nil
	})
}
