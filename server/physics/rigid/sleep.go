package rigid

import "math"

// wake wakes a unit, if there is one, and starts its wait for sleep again. The search
// for islands wakes all that it touches in the same step.
func (e *engine) wake(u *unit) {
	if u == nil {
		return
	}
	u.quiet = 0
	switch {
	case u.awake:
	case u.carrier != nil:
		e.carriers = append(e.carriers, u)
	default:
		e.awake = append(e.awake, u)
	}
	u.awake = true
}

// disturb is for a body that is edited. It wakes the body and all that it touches
// now, and the next step wakes all that it touches then.
func (e *engine) disturb(b *body) {
	e.wake(b.unit)
	if !b.disturbed {
		b.disturbed, e.disturbed = true, append(e.disturbed, b)
		e.wakeTouching(b)
	}
}

func (e *engine) wakeTouching(b *body) {
	for c := range e.contactsOf(b) {
		if other := c.other(b); c.count > 0 && other.movable {
			e.wake(other.unit)
		}
	}
}

// settle reports whether an island has come to rest. One that drifts or gathers
// speed stays awake, however slow it is.
func (e *engine) settle(units []*unit) bool {
	if e.noSleep {
		return false
	}
	rested, before, now := true, 0.0, 0.0
	for _, u := range units {
		before += u.speed
		u.speed = u.fastestPoint()
		now += u.speed
		if u.quiet += e.h; u.speed >= sleepSpeed || u.noSleep {
			u.quiet = 0
		}
		rested = rested && u.quiet >= sleepTime
	}
	return rested && (now < before*(1-slowing) || now <= before && now < stillSpeed)
}

// fastestPoint returns a bound on the speed of the unit's points, or any speed over sleepSpeed.
func (u *unit) fastestPoint() float64 {
	fastest := 0.0
	for _, b := range u.bodies {
		v, w := b.Velocity.Linear, b.Velocity.Angular
		// (a + b)² is at most 2a² + 2b².
		squared := float64(2 * (v.Dot(v) + float64(b.reach*b.reach*w.Dot(w))))
		if squared >= sleepSpeed*sleepSpeed {
			return sleepSpeed
		}
		fastest = max(fastest, squared)
	}
	return math.Sqrt(fastest)
}
