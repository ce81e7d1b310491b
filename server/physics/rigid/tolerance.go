package rigid

import "math"

// Contacts. The first four are DART's, so that robots behave as they do in Gazebo.
const (
	// contactCompliance, as a part of a row's mobility, shares a load among redundant points.
	contactCompliance = 1e-5
	// An overlap shrinks by overlapReturn of itself each step, at up to overlapSpeed m/s.
	overlapReturn = 0.01
	overlapSpeed  = 1e-3
	// bounceSpeed, in m/s, is the speed of approach below which nothing bounces.
	bounceSpeed = 0.1

	// restMargin, in metres, is a resting shape's half of the gap within which it finds contacts.
	restMargin = 0.5e-3
	// largestMargin, in metres, keeps a runaway body from pairing with the whole world.
	largestMargin = 2
	// leastMobility, over the mass of both sides, is that of a point that joints hold still.
	// No push could move it, and the friction of trying would jam the mechanism.
	leastMobility = 1e-6
	// levelTilt, in radians, is the slope below which the first friction axis is X.
	levelTilt = 1e-3
	// tyreSquash, in metres, is how far a wheel's rim must lift to carry none of its friction.
	tyreSquash = 1e-3
	// glancingTravel, as a part of the thinner shape, is how far a pair must slide past
	// each other in a step for a coming hit to be checked.
	glancingTravel = 0.005
	// matchDistance, as a part of the thinner shape, is how far a point may move in a
	// step and still start from its last impulse.
	matchDistance = 0.1
)

// Soft contacts are damped springs.
const (
	softFrequency = 2 * math.Pi * 125 // rad/s
	softDamping   = 10                // as a part of critical damping
	// softSpeed, in m/s, stands in for overlapSpeed.
	softSpeed = 1
	// A step of softStep seconds gets softSweeps, and a longer one as many a second, so
	// that a pile is as firm at any step up to longestSoftStep. With fewer it would rock.
	softStep        = 0.001
	softSweeps      = 4
	longestSoftStep = 0.01
)

// Which islands are solved exactly, by the multiply-adds of one factorisation.
const (
	softenCost = 150_000
	// A soft island hardens only well below that, so that it does not flicker.
	hardenCost = softenCost / 2
	// largestBlock is the most contact points that a robot in a soft island has solved exactly.
	largestBlock = 64
)

// Sleep.
const (
	// An island may sleep when no point has passed sleepSpeed, in m/s, for sleepTime seconds.
	sleepSpeed = 1e-4
	sleepTime  = 0.5
	// It must also be slower than stillSpeed, in m/s, or lose slowing of its speed each step.
	stillSpeed = 1e-6
	slowing    = 1e-6
	// bareReach, in metres, is the size taken for a body with no shape, or with a plane.
	bareReach = 1
)

// Sharing a step.
const (
	maxWorkers = 64
	// pairBatch is how many pairs repay the handing over to another goroutine.
	pairBatch = 96
	// islandBatch is the same for islands, in degrees of freedom and rows.
	islandBatch = 160
)
