package collide

// Lengths that are fractions of the thinner shape's thickness, so that a 1 mm
// bead and a 1 km hull are treated alike.
const (
	// A normal that follows from the last one is only best among its neighbours. It is
	// trusted up to an overlap of shallowDepth, if that grew by at most sinkStep.
	shallowDepth = 0.02
	sinkStep     = 1e-3
	// depthTolerance is the difference in depth that counts as none.
	depthTolerance = 1e-6
	// clipSlack widens a face, so that equal faces meet at their corners and not
	// wherever round-off makes their edges cross.
	clipSlack = 1e-4
	// mergeDistance is how close two points of a patch may be and still count as two.
	mergeDistance = 2e-3
	// keepDepth is how much shallower than a rival last step's deepest point may be.
	keepDepth = 2e-5
	// overhangDepth is how much lower than over a face a shape may hang beside it.
	overhangDepth = 2e-4
	// rimTolerance is how much lower a disc's rim may dip between its four points before
	// they move round. Without it they would follow round-off on a level disc.
	rimTolerance = 1e-5
	// ridgeOffset is how far apart sideways two straight lines may lie and still touch.
	ridgeOffset = 0.02
	// flatDrift and curvedDrift are how far shapes may move against each other before
	// their points are found afresh. A stale point on a curved surface acts like a
	// slope of the same size, hence the smaller value.
	flatDrift   = 2e-4
	curvedDrift = 2e-5
)

// Angles, in radians or as their sines and cosines.
const (
	// flatTilt is how far the true normal may lean from a face's and be replaced by it.
	flatTilt = 1e-3
	// rimTilt is the lean from which the lowest point of a disc is followed exactly.
	rimTilt = 0.01
	// nearFace is the cosine from which a face is worth clipping: about 0.1 rad.
	nearFace = 0.995
	// nearRidge is how far a straight line may rise from the contact plane and be tried.
	nearRidge = 0.1
	// parallelSine is the angle below which two lines have no usable common normal.
	parallelSine = 1e-7
	// normalTolerance ends Newton's method.
	normalTolerance = 1e-7
	// capCosine divides the directions that see a cap from those that see the side.
	capCosine = 0.7
)

// Meshes and terrains. Slopes are sines or tangents.
const (
	// gentleSlope, 5°, is the most that a surface may fall away at an edge that is no kerb.
	gentleSlope = 0.0875
	// mitreReach widens a face at such an edge, as a part of slope times radius. At 0.5 the
	// two faces would just meet under a round shape.
	mitreReach = 0.6
	// overDepth is how far, as a part of its thickness, a shape may be in a triangle's plane
	// and still be taken to lie on it.
	overDepth = 0.05
	// levelRise is the slope that counts as none.
	levelRise = 1e-4
	// vertexRise and edgeRise are how steeply a mesh may come nearer beside a vertex or an
	// edge that is still counted, because it may soon touch.
	vertexRise = 0.2
	edgeRise   = 0.05
	// crossingSine is the least angle at which the edges of two meshes cross.
	crossingSine = 0.01
	// samePatch is the cosine within which a patch continues one of the last step.
	samePatch = 0.9
	// meshDepth is the deepest overlap of two meshes, as a part of the thickness of their
	// parts. Any deeper, and a vertex might belong to the far side.
	meshDepth = 0.4
)

// roundOff is the part of a length that arithmetic may have lost.
const roundOff = 1e-10

// Seams between static shapes, in metres. Both shrink for small moving shapes.
const (
	// seamWidth is the widest gap that counts as closed.
	seamWidth = 1e-3
	// seamStep is the largest difference in height that counts as flush.
	seamStep = 1e-4
	// seamReach is how far below a mesh's face a contact may be and still belong to a seam.
	seamReach = 0.005
)
