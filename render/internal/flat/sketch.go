package flat

import (
	"math"

	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// widest is the limit to the width of a line or a dot.
const widest = 200

// Vertex holds the attributes of flat_vertex.glsl.
type Vertex struct {
	clip   [4]float32
	color  paint
	stroke [4]float32
}

// filled is the stroke of a vertex whose triangle is covered all over.
var filled = [4]float32{0, 0, 0, 1}

// Batch is triangles to be drawn in one call.
type Batch struct {
	Vertices []Vertex
	Indices  []uint32
}

func (b *Batch) addQuad(corners *[4]Vertex) {
	n := uint32(len(b.Vertices))
	b.Vertices = append(b.Vertices, corners[:]...)
	b.Indices = append(b.Indices, n, n+1, n+2, n+2, n+1, n+3)
}

// Sketch gathers shapes. It keeps its memory from one picture to the next.
type Sketch struct {
	// Opaque hides what is behind it. Blended is in the order of its shapes.
	Opaque, Blended Batch

	lens  Lens
	world spatial.Pose
	// turn and shift take the points of the shape in hand to the camera's frame.
	turn  spatial.Mat3
	shift spatial.Vec3
}

// Begin empties the sketch.
func (s *Sketch) Begin(lens Lens) {
	s.lens, s.world = lens, lens.Pose.Inverse()
	for _, b := range [...]*Batch{&s.Opaque, &s.Blended} {
		b.Vertices, b.Indices = b.Vertices[:0], b.Indices[:0]
	}
}

// Add adds a form at a pose in the world, if it is one that a sketch holds.
func (s *Sketch) Add(form overlay.Form, pose spatial.Pose, color sdf.Color) {
	pose = s.world.Mul(pose)
	s.turn, s.shift = pose.Rotation.Matrix(), pose.Position
	switch form := form.(type) {
	case overlay.Lines:
		path, step := newPath(form.Points, form.Colors, color), 2
		if form.Strip {
			step = 1
		}
		for i := 0; i+1 < len(form.Points); i += step {
			s.addLine(&path, i, i+1, Size(form.Width, 1, widest))
		}
	case overlay.Dots:
		path := newPath(form.Points, form.Colors, color)
		for i := range form.Points {
			s.addLine(&path, i, i, Size(form.Size, 4, widest))
		}
	case overlay.Triangles:
		path := newPath(form.Points, form.Colors, color)
		for i := 0; i+2 < len(form.Points); i += 3 {
			s.addTriangle(&path, i, form.Shaded)
		}
	case overlay.Arrow:
		s.addArrow(form, paintOf(color))
	}
}

// path is points and their colours.
type path struct {
	points []spatial.Vec3
	colors []sdf.Color
	plain  paint
}

func newPath(points []spatial.Vec3, colors []sdf.Color, plain sdf.Color) path {
	if len(colors) != len(points) {
		colors = nil
	}
	return path{points, colors, paintOf(plain)}
}

func (p *path) paint(i int) paint {
	if p.colors == nil {
		return p.plain
	}
	return paintOf(p.colors[i])
}

func (s *Sketch) seen(point spatial.Vec3) spatial.Vec3 { return s.turn.Apply(point).Add(s.shift) }

// end is one end of a stroke.
type end struct {
	spot
	paint  paint
	radius float64
}

// ends returns the part of a segment that is in the picture, and whether that reaches its second point.
func (s *Sketch) ends(p *path, i, j int, radius, margin float64) (a, b end, seen, whole bool) {
	start, stop := s.seen(p.points[i]), s.seen(p.points[j])
	from, to, seen := s.lens.visible(start, stop, margin)
	if !seen {
		return a, b, false, false
	}
	along, first, second := stop.Sub(start), p.paint(i), p.paint(j)
	a = end{s.lens.spot(start.AddScaled(along, from)), first.toward(second, from), radius}
	b = end{s.lens.spot(start.AddScaled(along, to)), first.toward(second, to), radius}
	// Rounding can leave the end of a vast line anywhere.
	return a, b, max(math.Abs(a.x), math.Abs(a.y), math.Abs(b.x), math.Abs(b.y)) < 1e6, to == 1
}

func (s *Sketch) addLine(p *path, i, j int, width float64) {
	radius := width * s.lens.Scale / 2
	if a, b, seen, _ := s.ends(p, i, j, radius, radius+1); seen {
		s.addStroke(a, b, true)
	}
}

func (s *Sketch) addArrow(arrow overlay.Arrow, color paint) {
	width := Size(arrow.Width, 2, widest)
	head := (3*width + 6) * s.lens.Scale
	p := path{points: []spatial.Vec3{arrow.From, arrow.To}, plain: color}
	tail, tip, seen, whole := s.ends(&p, 0, 1, width*s.lens.Scale/2, head)
	if !seen {
		return
	}
	length := math.Hypot(tip.x-tail.x, tip.y-tail.y)
	if !whole || length < 1 {
		s.addStroke(tail, tip, true)
		return
	}
	head = min(head, 0.7*length)
	neck, share := tip, head/length
	neck.x, neck.y = tip.x+(tail.x-tip.x)*share, tip.y+(tail.y-tip.y)*share
	s.addStroke(tail, neck, true)
	neck.radius, tip.radius = max(0.42*head, tail.radius), 0
	s.addStroke(neck, tip, false)
}

// addStroke adds a strip just large enough for the shader to draw a smooth line in.
func (s *Sketch) addStroke(a, b end, roundEnds bool) {
	dx, dy := b.x-a.x, b.y-a.y
	half := math.Sqrt(dx*dx+dy*dy) / 2
	if half > 0 {
		dx, dy = dx/(2*half), dy/(2*half)
	} else {
		dx = 1
	}
	reach := max(a.radius, b.radius) + 0.5
	overhang, signedHalf := reach, half
	if !roundEnds {
		overhang, signedHalf = 0.5, -half
	}
	var corners [4]Vertex
	for i, e := range [...]*end{&a, &b} {
		// A line that lies on a surface must clear it across its whole width, also when seen at a slant.
		depth := s.lens.lifted(e.distance, 2.5*min(reach, 3))
		way := float64(2*i - 1)
		for j, side := range [...]float64{-reach, reach} {
			x, y := e.x+way*overhang*dx-side*dy, e.y+way*overhang*dy+side*dx
			corners[2*i+j] = Vertex{
				clip:   [4]float32{float32(2 * x / s.lens.Width), float32(2 * y / s.lens.Height), depth, 1},
				color:  e.paint,
				stroke: [4]float32{float32(way * (half + overhang)), float32(side), float32(signedHalf), float32(e.radius)},
			}
		}
	}
	s.Blended.addQuad(&corners)
}

func (s *Sketch) addTriangle(p *path, first int, shaded bool) {
	const farthest = 1e9 // metres
	corners := [...]spatial.Vec3{s.seen(p.points[first]), s.seen(p.points[first+1]), s.seen(p.points[first+2])}
	if !(corners[0].Length()+corners[1].Length()+corners[2].Length() < farthest) {
		return
	}
	light := float32(1)
	if shaded {
		normal := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Normalized()
		light = float32(0.3 + 0.7*math.Abs(normal.Dot(spatial.V(-0.9, 0.2, 0.39))))
	}
	batch, l := &s.Opaque, &s.lens
	if min(p.paint(first)[3], p.paint(first + 1)[3], p.paint(first + 2)[3]) < 1 {
		batch = &s.Blended
	}
	for i, c := range corners {
		// Moving along the line of sight wins over a surface in the same plane.
		if l.Orthographic {
			c.X -= 1 / l.Focal
		} else {
			c = c.Scale(1 - min(1/l.Focal, 0.1))
		}
		color := p.paint(first + i)
		color[0], color[1], color[2] = color[0]*light, color[1]*light, color[2]*light
		clip := [4]float32{
			float32(-2 * c.Y * l.Focal / l.Width), float32(2 * c.Z * l.Focal / l.Height), float32(l.clipDepth(c.X)), float32(l.divisor(c.X)),
		}
		batch.Indices = append(batch.Indices, uint32(len(batch.Vertices)))
		batch.Vertices = append(batch.Vertices, Vertex{clip, color, filled})
	}
}

// AddPixels adds single pixels, which hide nothing and which anything else may hide.
func (s *Sketch) AddPixels(pixels []Pixel) {
	depth := s.lens.lifted(0.999*s.lens.Far, 0)
	for _, pixel := range pixels {
		var corners [4]Vertex
		for i := range corners {
			x, y := float64(pixel.x+i%2), float64(pixel.y+i/2)
			corners[i] = Vertex{[4]float32{float32(2*x/s.lens.Width - 1), float32(2*y/s.lens.Height - 1), depth, 1}, pixel.paint, filled}
		}
		s.Blended.addQuad(&corners)
	}
}
