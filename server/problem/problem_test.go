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
