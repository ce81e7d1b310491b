// Package optics reads a <camera>, and turns what an ideal pinhole sees into
// what that camera would give: distorted, noisy and in its own format.
package optics

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Kind is a type of camera sensor.
type Kind int

// The kinds of camera.
const (
	ColorCamera Kind = iota + 1
	DepthCamera
	RGBDCamera
	WideAngleCamera
)

// KindOf returns the kind that a sensor's type attribute names, if it is a camera that we have.
func KindOf(sensorType string) (Kind, bool) {
	switch sensorType {
	case "camera":
		return ColorCamera, true
	case "depth_camera", "depth":
		return DepthCamera, true
	case "rgbd_camera", "rgbd":
		return RGBDCamera, true
	case "wideanglecamera", "wide_angle_camera":
		return WideAngleCamera, true
	}
	return 0, false
}

const (
	// maxSide keeps one frame of the largest camera to a few hundred megabytes.
	maxSide = 8192
	// minFieldOfView, in radians, is Gazebo's limit.
	minFieldOfView = 0.001
	// unset is how SDF's own tools write a string that was left out.
	unset = "__default__"
)

// Camera holds the settings of a <camera>. It is never changed once read.
type Camera struct {
	Kind      Kind
	Triggered bool
	// These are empty unless the file gives them.
	TriggerTopic, InfoTopic, OpticalFrameID string
	// SaveFolder is empty unless the camera saves its frames.
	SaveFolder string

	width, height  int
	format         format
	antiAliasing   int
	visibilityMask uint32
	// depthClip narrows clip for the depths of an RGBD camera.
	clip, depthClip span
	// calibration is the K of camera_info. The picture follows projection, its P.
	calibration, projection pinhole
	// tx and ty are the fourth column of P.
	tx, ty     float64
	distortion distortion
	// fisheye is nil but in a wide-angle camera.
	fisheye *fisheye
	// warp is nil without distortion or a fisheye. It is slow the first time, so the step loop never calls it.
	warp  func() *warp
	noise noise
}

// span is a range of distances in metres.
type span struct{ near, far float64 }

// Read reads a <camera>, which may be nil. Entity names its sensor in the
// problems. If one of those is an error, there is no camera.
func Read(kind Kind, element *xmlfile.Element, entity string) (*Camera, problem.List) {
	r := xmlfile.NewReader(element).About(entity)
	c := &Camera{
		Kind:           kind,
		Triggered:      r.Bool("triggered", false),
		TriggerTopic:   readName(r, "trigger_topic"),
		InfoTopic:      readName(r, "camera_info_topic"),
		OpticalFrameID: readName(r, "optical_frame_id"),
		SaveFolder:     readSave(r.Child("save")),
		visibilityMask: readMask(r),
		noise:          readNoise(r.Child("noise")),
	}
	if kind == WideAngleCamera {
		c.Kind = ColorCamera // with another lens
	}
	c.readImage(r.Child("image"))
	c.readClips(r)
	if kind == WideAngleCamera {
		c.readFisheye(r)
	} else {
		c.readLens(r)
		c.readDistortion(r.Child("distortion"))
	}
	if r.Pose("pose", spatial.Identity()) != spatial.Identity() {
		r.Report(r.Place("pose").Warningf("the <pose> of a <camera> is ignored, as in Gazebo").Advise("move it to the <sensor>"))
	}
	r.Skip("segmentation_type", "box_type") // These belong to other kinds of camera.

	problems := slices.Concat(r.Problems(), r.Unread())
	if problems.Has(problem.Error) {
		return nil, problems
	}
	return c, problems
}

func readName(r *xmlfile.Reader, name string) string {
	if value := r.String(name, ""); value != unset {
		return value
	}
	return ""
}

func readSave(r *xmlfile.Reader) string {
	folder := readName(r, "path")
	if !r.BoolAttr("enabled", false) {
		return ""
	}
	if folder == "" {
		r.Report(r.Place("path").Errorf("<save> is enabled but has no <path>").Advise("name the folder for the pictures"))
	}
	return folder
}

func readMask(r *xmlfile.Reader) uint32 {
	return uint32(readInt(r, "visibility_mask", math.MaxUint32, 0, math.MaxUint32))
}

func readInt(r *xmlfile.Reader, name string, fallback, least, most int) int {
	value := r.Int(name, fallback)
	if value < least || value > most {
		r.Report(r.Place(name).Errorf("<%s> is %d", name, value).Advise("give %d to %d", least, most))
		return fallback
	}
	return value
}

func readPositive(r *xmlfile.Reader, name string, fallback float64) float64 {
	value := r.Float(name, fallback)
	if value <= 0 {
		r.Report(r.Place(name).Errorf("<%s> is %g", name, value).Advise("give a positive number"))
		return fallback
	}
	return value
}

func (c *Camera) readImage(r *xmlfile.Reader) {
	c.width = readInt(r, "width", 320, 1, maxSide)
	c.height = readInt(r, "height", 240, 1, maxSide)
	c.antiAliasing = readInt(r, "anti_aliasing", 4, 0, math.MaxUint8)
	c.format = rgb
	name := r.String("format", "R8G8B8")
	chosen, known := formats[name]
	switch {
	case c.Kind != ColorCamera:
		if name != "R8G8B8" && name != "R_FLOAT32" {
			r.Report(r.Place("format").Notef("<format> has no effect: depths are always R_FLOAT32, and their colours R8G8B8"))
		}
	case known:
		c.format = chosen
	default:
		r.Report(r.Place("format").Warningf("a camera has no format %q, so R8G8B8 is used", name).
			Advise("choose R8G8B8, B8G8R8, L8, L16 or BAYER_RGGB8 and its kin; for depths use a depth_camera"))
	}
}

func (c *Camera) readClips(r *xmlfile.Reader) {
	clip := r.Child("clip")
	c.clip = span{readPositive(clip, "near", 0.1), readPositive(clip, "far", 100)}
	checkSpan(clip, c.clip)

	c.depthClip = span{0, math.Inf(1)}
	depth := r.Child("depth_camera")
	depth.Skip("output") // Every output has a topic of its own.
	switch {
	case !depth.Has("clip"):
	case c.Kind == RGBDCamera:
		clip = depth.Child("clip")
		c.depthClip = span{clip.Float("near", 0), clip.Float("far", math.Inf(1))}
		checkSpan(clip, c.depthClip)
	default:
		depth.Skip("clip")
		r.Report(depth.Place("clip").Warningf("the <clip> in <depth_camera> is ignored, as in Gazebo: only an rgbd_camera has two ranges").
			Advise("set the <clip> of the <camera>"))
	}
}

func checkSpan(r *xmlfile.Reader, s span) {
	if s.far <= s.near {
		r.Report(r.Place("far").Errorf("the far clip plane, %g m, is not beyond the near one, %g m", s.far, s.near))
	}
}
