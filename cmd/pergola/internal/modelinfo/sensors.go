package modelinfo

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// sensorSettings writes the lines that `gz model` has for each type of sensor. The fallbacks are SDF's defaults.
func (r *report) sensorSettings(sensor *xmlfile.Element) {
	kind, _ := sensor.Attr("type")
	s := settings{r, sensor.Child(kind)}
	switch kind {
	case "air_pressure":
		s.value("Reference altitude (m): ", "reference_altitude", "0")
		s.noise("Pressure noise", "pressure", " (Pa)")
	case "altimeter":
		s.noise("Vertical position noise", "vertical_position", " (m)")
		s.noise("Vertical velocity noise", "vertical_velocity", " (m/s)")
	case "magnetometer":
		for _, axis := range axes {
			s.noise(strings.ToUpper(axis)+"-axis noise", axis, " (T)")
		}
	case "imu":
		s.imu()
	case "gpu_lidar", "gpu_ray":
		settings{r, cmp.Or(sensor.Child("lidar"), sensor.Child("ray"))}.lidar()
	case "camera", "rgbd_camera", "rgbd":
		settings{r, sensor.Child("camera")}.camera()
	}
}

var axes = []string{"x", "y", "z"}

// settings writes lines from the elements below one.
type settings struct {
	report  *report
	element *xmlfile.Element
}

func (s settings) at(path string) settings {
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		s.element = s.element.Child(name)
	}
	return s
}

func (s settings) value(label, path, fallback string) {
	s.text(label, cmp.Or(s.at(path).element.Text(), fallback))
}

func (s settings) attribute(label, path, name, fallback string) {
	text, _ := s.at(path).element.Attr(name)
	s.text(label, cmp.Or(text, fallback))
}

// text writes numbers and truth values as C++ streams do.
func (s settings) text(label, text string) {
	words := strings.Fields(text)
	for i, word := range words {
		if _, err := strconv.ParseUint(word, 10, 64); err == nil {
			continue
		}
		if number, err := strconv.ParseFloat(word, 64); err == nil {
			words[i] = fmt.Sprintf("%.6g", number)
		} else if word == "true" {
			words[i] = "1"
		} else if word == "false" {
			words[i] = "0"
		}
	}
	s.report.line("- %s%s", label, strings.Join(words, " "))
}

func (s settings) group(title string) (end func()) {
	s.report.line("- %s:", title)
	return s.report.nest()
}

func (s settings) noise(title, path, unit string) {
	defer s.group(title)()
	s = s.at(path + "/noise")
	s.value("Mean"+unit+": ", "mean", "0")
	s.value("Bias mean"+unit+": ", "bias_mean", "0")
	s.value("Standard deviation"+unit+": ", "stddev", "0")
	s.value("Bias standard deviation"+unit+": ", "bias_stddev", "0")
	s.value("Precision: ", "precision", "0")
	s.value("Dynamic bias standard deviation"+unit+": ", "dynamic_bias_stddev", "0")
	s.value("Dynamic bias correlation time (s): ", "dynamic_bias_correlation_time", "0")
}

func (s settings) imu() {
	for _, axis := range axes {
		s.noise("Linear acceleration "+strings.ToUpper(axis)+"-axis noise", "linear_acceleration/"+axis, " (m/s^2)")
	}
	for _, axis := range axes {
		s.noise("Angular velocity "+strings.ToUpper(axis)+"-axis noise", "angular_velocity/"+axis, " (rad/s)")
	}
	frame := s.at("orientation_reference_frame")
	frame.value("Gravity direction X [XYZ]: ", "grav_dir_x", "1 0 0")
	frame.attribute("Gravity direction X parent frame:", "grav_dir_x", "parent_frame", "")
	frame.value("Localization:", "localization", "CUSTOM")
	frame.value("Custom RPY: ", "custom_rpy", "0 0 0")
	frame.attribute("Custom RPY parent frame:", "custom_rpy", "parent_frame", "")
	s.value("Orientation enabled:", "enable_orientation", "1")
}

func (s settings) lidar() {
	end := s.group("Range")
	s.value("Min (m): ", "range/min", "0")
	s.value("Max (m): ", "range/max", "0")
	s.value("Resolution: ", "range/resolution", "0")
	end()
	s.at("scan/horizontal").scan("Horizontal scan", "640")
	s.at("scan/vertical").scan("Vertical scan", "1")
	s.noise("Noise", "", " (m)")
}

func (s settings) scan(title, samples string) {
	defer s.group(title)()
	s.value("Samples: ", "samples", samples)
	s.value("Resolution: ", "resolution", "1")
	s.value("Min angle (rad): ", "min_angle", "0")
	s.value("Max angle (rad): ", "max_angle", "0")
}

// pixelFormats gives the names that Gazebo prints for those that SDF uses.
var pixelFormats = map[string]string{
	"": "RGB_INT8", "R8G8B8": "RGB_INT8", "B8G8R8": "BGR_INT8", "L8": "L_INT8", "L16": "L_INT16",
}

func (s settings) camera() {
	s.value("Horizontal field of view (rad): ", "horizontal_fov", "1.047")
	s.value("Image width (px): ", "image/width", "320")
	s.value("Image height (px): ", "image/height", "240")
	s.value("Near clip (m): ", "clip/near", "0.1")
	s.value("Far clip (m): ", "clip/far", "100")
	format := s.at("image/format").element.Text()
	s.text("Pixel format: ", cmp.Or(pixelFormats[format], format))
	s.attribute("Save frames: ", "save", "enabled", "0")
	s.text("Save frames path: ", strings.TrimPrefix(s.at("save/path").element.Text(), "__default__"))
	s.noise("Image noise", "", "")
	for _, term := range []string{"k1", "k2", "k3", "p1", "p2"} {
		s.value("Distortion "+strings.ToUpper(term)+": ", "distortion/"+term, "0")
	}
	s.value("Distortion center: ", "distortion/center", "0.5 0.5")
	s.at("lens").lens()
	s.value("Visibility mask: ", "visibility_mask", "4294967295")
}

func (s settings) lens() {
	s.value("Lens type: ", "type", "stereographic")
	s.value("Lens scale to horizontal field of view (rad): ", "scale_to_hfov", "1")
	s.value("Lens C1: ", "custom_function/c1", "1")
	s.value("Lens C2: ", "custom_function/c2", "1")
	s.value("Lens C3: ", "custom_function/c3", "0")
	s.value("Lens focal length (m): ", "custom_function/f", "1")
	s.value("Lens function: ", "custom_function/fun", "tan")
	s.value("Lens cutoff angle (rad): ", "cutoff_angle", "1.5708")
	s.value("Lens texture size: ", "env_texture_size", "256")
	s.value("Lens intrinsics Fx: ", "intrinsics/fx", "277")
	s.value("Lens intrinsics Fy: ", "intrinsics/fy", "277")
	s.value("Lens intrinsics Cx: ", "intrinsics/cx", "160")
	s.value("Lens intrinsics Cy: ", "intrinsics/cy", "120")
	s.value("Lens intrinsics skew: ", "intrinsics/s", "0")
}
