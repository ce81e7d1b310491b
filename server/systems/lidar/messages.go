package lidar

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
)

func (l *lidar) scan(step system.Step, view ecs.View) *msgs.LaserScan {
	l.sweep(step, view)
	ranges := make([]float64, len(l.hits))
	for i := range l.hits {
		ranges[i] = l.hits[i].Distance
	}
	return &msgs.LaserScan{
		Frame: l.frameID, WorldPose: msgs.NewPose(l.pose), RangeMin: l.near, RangeMax: l.far,
		Count: uint32(l.across.count), AngleMin: l.across.least, AngleMax: l.across.most, AngleStep: l.across.step(),
		VerticalCount: uint32(l.up.count), VerticalAngleMin: l.up.least, VerticalAngleMax: l.up.most, VerticalAngleStep: l.up.step(),
		Ranges: ranges, Intensities: slices.Clone(l.intensities),
	}
}

func (l *lidar) points(step system.Step, view ecs.View) *msgs.PointCloudPacked {
	const floatSize, pointSize = 4, 18
	l.sweep(step, view)
	cloud := &msgs.PointCloudPacked{
		Width: uint32(l.across.count), Height: uint32(l.up.count), PointStep: pointSize, RowStep: uint32(pointSize * l.across.count), IsDense: true,
	}
	for i, name := range []string{"x", "y", "z", "intensity", "ring"} {
		field := &msgs.PointCloudPacked_Field{Name: name, Offset: uint32(floatSize * i), Datatype: msgs.PointCloudPacked_Field_FLOAT32, Count: 1}
		if name == "ring" {
			field.Datatype = msgs.PointCloudPacked_Field_UINT16
		}
		cloud.Field = append(cloud.Field, field)
	}
	data := make([]byte, 0, pointSize*len(l.hits))
	for i, ray := range l.rays {
		distance := l.hits[i].Distance
		point := ray.Scale(distance)
		if math.IsInf(distance, 0) {
			// Infinity times a zero would be a NaN, whose bits differ among processors.
			point.X, point.Y, point.Z = distance*math.Copysign(1, ray.X), distance*math.Copysign(1, ray.Y), distance*math.Copysign(1, ray.Z)
			cloud.IsDense = false
		}
		for _, value := range [...]float64{point.X, point.Y, point.Z, l.intensities[i]} {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(value)))
		}
		data = binary.LittleEndian.AppendUint16(data, uint16(i/l.across.count))
	}
	cloud.Data = data
	return cloud
}
