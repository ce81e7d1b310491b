package sdf_test

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func inertial(t *testing.T, linkBody string) sdf.Inertial {
	t.Helper()
	return parse(t, inLink(linkBody)).Model.Links[0].Inertial
}

func diagonal(x, y, z float64) spatial.Mat3 { return spatial.Diagonal(spatial.V(x, y, z)) }

func inertiaText(m spatial.Mat3) string {
	return fmt.Sprintf("<inertial><inertia><ixx>%g</ixx><iyy>%g</iyy><izz>%g</izz><ixy>%g</ixy><ixz>%g</ixz><iyz>%g</iyz></inertia></inertial>",
		m.X.X, m.Y.Y, m.Z.Z, m.X.Y, m.X.Z, m.Y.Z)
}

func TestAutoInertialOfEachPrimitive(t *testing.T) {
	for _, c := range []struct {
		shape   string
		volume  float64
		centreZ float64
		// perKilogram is the textbook inertia.
		perKilogram spatial.Mat3
	}{
		{"<box><size>1 2 3</size></box>", 6, 0, diagonal(13.0/12, 10.0/12, 5.0/12)},
		{"<sphere><radius>2</radius></sphere>", 32 * math.Pi / 3, 0, diagonal(1.6, 1.6, 1.6)},
		{"<ellipsoid><radii>1 2 3</radii></ellipsoid>", 8 * math.Pi, 0, diagonal(2.6, 2, 1)},
		{"<cylinder><radius>2</radius><length>6</length></cylinder>", 24 * math.Pi, 0, diagonal(4, 4, 2)},
		{"<cone><radius>2</radius><length>4</length></cone>", 16 * math.Pi / 3, -1, diagonal(1.2, 1.2, 1.2)},
		{"<capsule><radius>2</radius><length>0</length></capsule>", 32 * math.Pi / 3, 0, diagonal(1.6, 1.6, 1.6)},
	} {
		got := inertial(t, `<inertial auto="true"/><collision name="c"><geometry>`+c.shape+`</geometry></collision>`)
		mass := 1000 * c.volume
		expectEqual(t, got, sdf.Inertial{Mass: mass, Pose: spatial.At(0, 0, c.centreZ), Inertia: c.perKilogram.Scale(mass)})
	}
}

func TestAutoInertialOfSeveralCollisionsMatchesGazebo(t *testing.T) {
	got := inertial(t, `<inertial auto="true"><density>500</density></inertial>
		<collision name="a"><pose>0.3 0.1 0 0.2 0.4 0.6</pose><geometry><cone><radius>0.3</radius><length>0.8</length></cone></geometry></collision>
		<collision name="b"><density>200</density><pose>-0.3 0 0.5 1 0 0</pose>
			<geometry><capsule><radius>0.2</radius><length>0.5</length></capsule></geometry></collision>
		<collision name="c"><pose>0 0.5 0 0 1 0</pose><geometry><ellipsoid><radii>0.1 0.2 0.3</radii></ellipsoid></geometry></collision>`)
	p, m := got.Pose.Position, got.Inertia
	// Printed by `gz sdf --inertial-stats` of sdformat 15.3, to six digits.
	expectEqual(t, fmt.Sprintf("%.6g", []float64{got.Mass, p.X, p.Y, p.Z, m.X.X, m.X.Y, m.X.Z, m.Y.Y, m.Y.Z, m.Z.Z}),
		"[69.5339 0.0331983 0.138991 0.040671 10.7232 -0.413395 4.20048 11.582 1.35173 7.78343]")
}

func TestAutoInertialScalesToAGivenMass(t *testing.T) {
	got := inertial(t, `<inertial auto="true"><mass>4</mass></inertial>
		<collision name="light"><density>1</density><geometry><box/></geometry></collision>
		<collision name="heavy"><density>3</density><pose>4 0 0 0 0 0</pose><geometry><box/></geometry></collision>`)
	expectEqual(t, got, sdf.Inertial{Mass: 4, Pose: spatial.At(3, 0, 0), Inertia: diagonal(4.0/6, 4.0/6+12, 4.0/6+12)})
}

func TestAutoInertialWithoutVolumeWarns(t *testing.T) {
	document := expectOne(t, inLink(`<inertial auto="true"><mass>2</mass></inertial><collision name="c"><geometry><plane/></geometry></collision>`),
		problem.Warning, "m::l::c", "no volume")
	expectEqual(t, document.Model.Links[0].Inertial.Inertia, diagonal(2, 2, 2))
}

func TestInertiaIsRefusedExactlyWhenNoBodyHasIt(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		moments := rapid.SliceOfN(rapid.Float64Range(0.01, 1), 2, 2).Draw(rt, "moments")
		angles := rapid.SliceOfN(rapid.Float64Range(-3, 3), 3, 3).Draw(rt, "angles")
		scale := math.Pow10(rapid.IntRange(-12, 9).Draw(rt, "scale"))
		turned := func(largest float64) spatial.Mat3 {
			return diagonal(moments[0], moments[1], largest).Scale(scale).Rotated(spatial.RPY(angles[0], angles[1], angles[2]))
		}
		plate := turned(moments[0] + moments[1])
		expectEqual(t, inertial(t, inertiaText(plate)).Inertia.Scale(1/scale), plate.Scale(1/scale))
		expectOne(t, inLink(inertiaText(turned(1.001*(moments[0]+moments[1])))), problem.Error, "m::l", "<inertia> is impossible")
	})
}

func TestMasslessLinkIsRefusedOnlyIfFree(t *testing.T) {
	const link = `<link name="l"><inertial><mass>0</mass></inertial></link>`
	expectOne(t, inModel(link), problem.Error, "m::l", "<mass>")
	expectOne(t, inLink(inertiaText(spatial.Mat3{})), problem.Error, "m::l", "<inertia>")
	parse(t, inModel(link+`<static>true</static>`))
	parse(t, inModel(link+`<link name="body"/><joint name="j" type="fixed"><parent>body</parent><child>l</child></joint>`))
}

func TestAddedMassIsReadAsASymmetricMatrix(t *testing.T) {
	link := parse(t, inLink(`<inertial><fluid_added_mass><xx>1</xx><yr>2</yr><pq>-3</pq></fluid_added_mass></inertial>`)).Model.Links[0]
	expectEqual(t, *link.AddedMass, sdf.AddedMass{0: {0: 1}, 1: {5: 2}, 3: {4: -3}, 4: {3: -3}, 5: {1: 2}})
}
