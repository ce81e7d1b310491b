package sdf

import (
	"cmp"
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

var sensorTypes = strings.Fields(`air_pressure air_speed altimeter boundingbox boundingbox_camera camera contact
	custom depth depth_camera force_torque gps gpu_lidar gpu_ray imu lidar logical_camera magnetometer multicamera
	navsat ray rfid rfidtag rgbd rgbd_camera segmentation segmentation_camera sonar thermal thermal_camera
	wide_angle_camera wideanglecamera wireless_receiver wireless_transmitter`)

func (l *loading) readSensors(f *frame) []*Sensor {
	return readParts(f, "sensor", func(r *xmlfile.Reader, name string) *Sensor {
		element := r.Element()
		kind := attr(element, "type")
		// A plugin may add any type, so only what looks like a slip of the pen is refused.
		if _, familiar := xmlfile.Nearest(kind, sensorTypes); familiar || kind == "" {
			checkType(r, kind, sensorTypes)
		}
		if kind == "custom" {
			kind = cmp.Or(attr(element, "gz:type"), attr(element, "ignition:type"), kind)
		}
		topic := r.String("topic", "")
		if topic == unsetName {
			topic = ""
		}
		return &Sensor{
			Name:       name,
			Type:       kind,
			Pose:       l.partPose(f, r),
			Topic:      topic,
			FrameID:    cmp.Or(r.String("gz_frame_id", ""), r.String("frame_id", ""), r.String("ignition_frame_id", "")),
			UpdateRate: readNonNegative(r, "update_rate", 0),
			Plugins:    readPlugins(r),
			Element:    element,
		}
	})
}
