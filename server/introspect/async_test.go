package introspect

import (
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/server/msgs/classic"
)

func TestAsyncFormsAnswerOnTheClientsNode(t *testing.T) {
	p := newPair(t)
	p.counted("a")
	p.counted("b")
	answered := false
	finish := func(err error) {
		p.must(err)
		answered = true
	}
	await := func() {
		for answered = false; !answered; p.inbox.Drain() {
			<-p.inbox.Ready()
		}
	}

	p.client.ItemsAsync(p.ID(), func(items []string, err error) {
		if finish(err); !slices.Equal(items, []string{"a", "b"}) {
			t.Errorf("the items are %q", items)
		}
	})
	await()

	var filter *Filter
	var got []string
	p.client.NewFilterAsync(p.ID(), []string{"a"},
		func(values *classic.Param_V) { got = append(got, values.GetParam()[0].GetName()) },
		func(made *Filter, err error) { filter = made; finish(err) })
	await()
	p.update()
	p.client.UpdateFilterAsync(filter, []string{"b"}, finish)
	await()
	p.update()
	p.client.RemoveFilterAsync(filter, finish)
	await()
	p.update()
	p.want(&got, "a", "b")

	p.client.UpdateFilterAsync(filter, []string{"a"}, func(err error) {
		if answered = true; err == nil {
			t.Error("a filter that was removed could be updated")
		}
	})
	await()
}
