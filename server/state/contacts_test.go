package state

import (
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/spatial"
)

func TestContactsCrossTheWire(t *testing.T) {
	var sender, receiver ecs.Store
	e, c := sender.Create(ecs.None), contactCodecs()[0]
	receiver.Create(ecs.None)
	one := physics.Contact{Other: 7, Position: spatial.V(1, 2, 3), Normal: spatial.V(0, 0, 1), Depth: 1e-4, Force: spatial.V(0.1, 0, 9.8)}
	for _, want := range [][]physics.Contact{{one, {Other: 9}}, nil} {
		component.Contacts.Set(&sender, e, want)
		data := c.encode(sender.View(), e)
		err := c.decode(Decoder{Store: &receiver}, e, data)
		if got, has := component.Contacts.Get(&receiver, e); err != nil || !has || !slices.Equal(got, want) {
			t.Errorf("got %v and %v, want %v", got, err, want)
		}
		if c.decode(Decoder{Store: &receiver}, e, data[1:]) == nil {
			t.Error("a list that is cut short was taken")
		}
	}
}
