package tree

import "slices"

// A rope of light links ripples faster than a step can follow, and Euler's method then shakes it apart.
// So the joints of a chain get implicit dampers, in two cases and no others. With m·l² for a link's
// inertia, a damper times h is the sum of:
//
//   - tensionGain·h²·k - onset·m·l², where that is positive. Tension straightens a chain like a spring
//     of k = tension × length, which is unstable past h²·k = m·l²/3. See Andrews, Teichmann and Kry,
//     "Geometric Stiffness for Real-time Constrained Multibody Dynamics".
//   - shakeGain·m·l² times the ledger's lasting debt, as a share of its highest energy, beyond lastingDebt.
//     A long chain that snaps taut again and again gains energy faster than it can repay.
const (
	tensionGain = 2
	onset       = 1.0 / 6
	shakeGain   = 30
	lastingDebt = 0.02
	// Axes that are closer than a micrometre belong to one joint.
	samePivot = 1e-12
)

// findChain lists the axes of each run of three or more turning joints, less its first joint. That spares casters and steered wheels.
func (t *Tree) findChain() {
	// above counts the joints of the run down to a node, and below those that follow it.
	above, below := map[*node]int{}, map[*node]int{}
	var turning []*link
	for i := range t.links {
		if l := &t.links[i]; len(l.axes) > 0 && l.axes[0].axis.turn != 0 {
			above[l.body.node], turning = above[l.axes[0].parent]+1, append(turning, l)
		}
	}
	for _, l := range slices.Backward(turning) {
		below[l.axes[0].parent] = max(below[l.axes[0].parent], below[l.body.node]+1)
	}
	for _, l := range turning {
		if end := l.body.node; above[end] > 1 && above[end]+below[end] >= 3 {
			for i := range l.axes {
				t.chain = append(t.chain, &l.axes[i])
			}
		}
	}
}

// steadyChain sets the dampers of the next step, from the tension and the debt of this one.
func (t *Tree) steadyChain(h float64) {
	shake := 0.0
	if excess := t.ledger.lasting - float64(lastingDebt*t.ledger.highest); excess > 0 {
		shake = shakeGain * excess / t.ledger.highest
	}
	for _, n := range t.chain {
		link := n.parent.pivot.Sub(n.pivot)
		squared := link.Dot(link)
		if squared < samePivot {
			n.damper = n.parent.damper
			continue
		}
		a, inertia := &n.articulated, float64(n.parent.inertia.mass*squared)
		// The impulse through the joint, were nothing touching the chain below it.
		pull := a.linear.apply(n.change.linear).Add(timesTransposed(&a.coupling, n.change.angular)).Sub(n.impulse.linear)
		n.damper = max(0, float64(tensionGain*h*link.Dot(pull))-float64(onset*inertia)) + float64(shake*inertia)
	}
}
