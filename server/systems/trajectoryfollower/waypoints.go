package trajectoryfollower

import (
	"math"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// circleCorners is the number of waypoints that stand for a circle.
const circleCorners = 8

func grounded(point spatial.Vec3) spatial.Vec3 { return spatial.V(point.X, point.Y, 0) }

// readWaypoints reads the first of <waypoints>, <circle> and <line>. The last two are laid out from a start.
func readWaypoints(params *xmlfile.Reader, start spatial.Pose) ([]spatial.Vec3, error) {
	switch {
	case params.Has("waypoints"):
		return readList(params.Child("waypoints"))
	case params.Has("circle"):
		return readCircle(params.Child("circle"), grounded(start.Position))
	case params.Has("line"):
		return readLine(params.Child("line"), start)
	}
	return nil, problem.Place{}.Errorf("there is no path to follow").Advise("add <waypoints>, a <circle> or a <line>")
}

func readList(list *xmlfile.Reader) (waypoints []spatial.Vec3, err error) {
	for _, element := range list.Children("waypoint") {
		xy := element.Floats("")
		if len(xy) < 2 || len(xy) > 3 {
			return nil, element.Element().Place().Errorf("<waypoint> is %q", element.String("", "")).Advise("give x and y in the world")
		}
		if len(xy) == 3 && xy[2] != 0 {
			element.Report(element.Element().Place().Warningf("the height of the <waypoint> is ignored").Advise("give x and y alone"))
		}
		waypoints = append(waypoints, spatial.V(xy[0], xy[1], 0))
	}
	if waypoints == nil {
		return nil, list.Element().Place().Errorf("<waypoints> is empty").Advise("add a <waypoint>x y</waypoint>")
	}
	return waypoints, nil
}

func readCircle(element *xmlfile.Reader, centre spatial.Vec3) (waypoints []spatial.Vec3, err error) {
	var circle struct {
		Radius float64 `sdf:"radius,required"`
	}
	err = element.Decode(&circle)
	for corner := range circleCorners {
		waypoints = append(waypoints, centre.AddScaled(towards(float64(corner)*(2*math.Pi/circleCorners)), circle.Radius))
	}
	return waypoints, err
}

func readLine(element *xmlfile.Reader, start spatial.Pose) ([]spatial.Vec3, error) {
	var line struct {
		Direction float64 `sdf:"direction,required"`
		Length    float64 `sdf:"length,required"`
	}
	err := element.Decode(&line)
	return []spatial.Vec3{grounded(start.Position), grounded(start.Apply(towards(line.Direction).Scale(line.Length)))}, err
}

func towards(angle float64) spatial.Vec3 {
	sin, cos := spatial.Sincos(angle)
	return spatial.V(cos, sin, 0)
}
