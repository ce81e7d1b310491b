package problem_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/pergola-sim/pergola/server/problem"
)

func ExampleProblem() {
	place := problem.Place{File: "robot.sdf", Line: 12}
	fmt.Println(place.Errorf("<pose> has %d values", 5).About("ball").Advise("give 6"))
	fmt.Println(problem.Place{}.Warningf("no home folder"))
	// Output:
	// robot.sdf:12: error: ball: <pose> has 5 values; give 6
	// warning: no home folder
}

func TestListsTravelAsErrors(t *testing.T) {
	place := problem.Place{File: "a"}
	list := problem.List{place.Warningf("mild")}
	if err := list.Err(); err != nil {
		t.Errorf("warnings alone gave the error %v", err)
	}
	list.Add(place.Errorf("one"), place.Errorf("two"))
	if got := problem.From(fmt.Errorf("wrapped: %w", list.Err()), problem.Place{}).Error(); got != "a: error: one\na: error: two" {
		t.Errorf("got %q", got)
	}
	if got := problem.From(errors.New("plain"), place).Error(); got != "a: error: plain" {
		t.Errorf("got %q", got)
	}
}

func TestEveryPartOfAJoinIsKept(t *testing.T) {
	here, there := problem.Place{File: "here"}, problem.Place{File: "there"}
	one, two := errors.New("one"), errors.New("two")
	for want, err := range map[string]error{
		"here: error: one\nthere: warning: b\nhere: error: c\nhere: error: two": errors.Join(one, problem.List{there.Warningf("b")}, errors.Join(problem.Place{}.Errorf("c"), two)),
		"there: error: a\nthere: error: b":                                      fmt.Errorf("wrapped: %w", errors.Join(there.Errorf("a"), nil, there.Errorf("b"))),
		"here: error: wrapped: one\ntwo":                                        fmt.Errorf("wrapped: %w", errors.Join(one, two)),
		"here: error: one, and then two":                                        fmt.Errorf("%w, and then %w", one, two),
	} {
		if got := problem.From(err, here).Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
