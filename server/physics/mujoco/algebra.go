package mujoco

import "github.com/pergola-sim/pergola/server/spatial"

type vec3 = spatial.Vec3

func clamp(x, low, high float64) float64 { return max(low, min(high, x)) }

// shifted returns a rigid motion's twist at a point that lies at arm from where it was given.
func shifted(t spatial.Twist, arm vec3) spatial.Twist {
	return spatial.Twist{Linear: t.Linear.Add(t.Angular.Cross(arm)), Angular: t.Angular}
}

func sum(a, b spatial.Twist) spatial.Twist {
	return spatial.Twist{Linear: a.Linear.Add(b.Linear), Angular: a.Angular.Add(b.Angular)}
}

func difference(a, b spatial.Twist) spatial.Twist {
	return spatial.Twist{Linear: a.Linear.Sub(b.Linear), Angular: a.Angular.Sub(b.Angular)}
}

func vectorAt(values []float64) vec3 { return spatial.V(values[0], values[1], values[2]) }

func putVector(into []float64, v vec3) { into[0], into[1], into[2] = v.X, v.Y, v.Z }

func putRotation(into []float64, q spatial.Quat) {
	into[0], into[1], into[2], into[3] = q.W, q.X, q.Y, q.Z
}
