package msgs

import (
	"slices"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// NewGeometry returns g as a message.
func NewGeometry(g sdf.Geometry) *Geometry {
	switch g.Shape {
	case sdf.Box:
		return &Geometry{Type: Geometry_BOX, Box: &BoxGeom{Size: NewVector3d(g.Size)}}
	case sdf.Sphere:
		return &Geometry{Type: Geometry_SPHERE, Sphere: &SphereGeom{Radius: g.Radius}}
	case sdf.Cylinder:
		return &Geometry{Type: Geometry_CYLINDER, Cylinder: &CylinderGeom{Radius: g.Radius, Length: g.Length}}
	case sdf.Capsule:
		return &Geometry{Type: Geometry_CAPSULE, Capsule: &CapsuleGeom{Radius: g.Radius, Length: g.Length}}
	case sdf.Cone:
		return &Geometry{Type: Geometry_CONE, Cone: &ConeGeom{Radius: g.Radius, Length: g.Length}}
	case sdf.Ellipsoid:
		return &Geometry{Type: Geometry_ELLIPSOID, Ellipsoid: &EllipsoidGeom{Radii: NewVector3d(g.Radii)}}
	case sdf.Plane:
		return &Geometry{Type: Geometry_PLANE, Plane: &PlaneGeom{Normal: NewVector3d(g.Normal), Size: &Vector2D{X: g.Size.X, Y: g.Size.Y}}}
	case sdf.Mesh:
		return &Geometry{Type: Geometry_MESH, Mesh: &MeshGeom{
			Filename: g.Source.Path, Scale: NewVector3d(g.Scale), Submesh: g.Source.Submesh, CenterSubmesh: g.Source.Center,
		}}
	case sdf.Heightmap:
		return &Geometry{Type: Geometry_HEIGHTMAP, Heightmap: &HeightmapGeom{Filename: g.Source.Path, Size: NewVector3d(g.Size)}}
	case sdf.Polyline:
		return &Geometry{Type: Geometry_POLYLINE}
	}
	return &Geometry{Type: Geometry_EMPTY}
}

// SDF returns the geometry. One whose data is in a file becomes [sdf.Empty].
func (x *Geometry) SDF() sdf.Geometry {
	switch {
	case x.GetBox() != nil:
		return sdf.Geometry{Shape: sdf.Box, Size: x.GetBox().GetSize().Vec3()}
	case x.GetSphere() != nil:
		return sdf.Geometry{Shape: sdf.Sphere, Radius: x.GetSphere().GetRadius()}
	case x.GetCylinder() != nil:
		return sdf.Geometry{Shape: sdf.Cylinder, Radius: x.GetCylinder().GetRadius(), Length: x.GetCylinder().GetLength()}
	case x.GetCapsule() != nil:
		return sdf.Geometry{Shape: sdf.Capsule, Radius: x.GetCapsule().GetRadius(), Length: x.GetCapsule().GetLength()}
	case x.GetCone() != nil:
		return sdf.Geometry{Shape: sdf.Cone, Radius: x.GetCone().GetRadius(), Length: x.GetCone().GetLength()}
	case x.GetEllipsoid() != nil:
		return sdf.Geometry{Shape: sdf.Ellipsoid, Radii: x.GetEllipsoid().GetRadii().Vec3()}
	case x.GetPlane() != nil:
		size := x.GetPlane().GetSize()
		return sdf.Geometry{Shape: sdf.Plane, Normal: x.GetPlane().GetNormal().Vec3(), Size: spatial.V(size.GetX(), size.GetY(), 0)}
	}
	return sdf.Geometry{Shape: sdf.Empty}
}

// NewMaterial returns the colours and switches of m as a message.
func NewMaterial(m sdf.Material) *Material {
	return &Material{
		Ambient: NewColor(m.Ambient), Diffuse: NewColor(m.Diffuse), Specular: NewColor(m.Specular), Emissive: NewColor(m.Emissive),
		Shininess: m.Shininess, Lighting: m.Lighting, DoubleSided: m.DoubleSided,
	}
}

// Over returns base with the message's colours and switches. Its maps stay.
func (x *Material) Over(base sdf.Material) sdf.Material {
	base.Ambient, base.Diffuse = x.GetAmbient().SDF(), x.GetDiffuse().SDF()
	base.Specular, base.Emissive = x.GetSpecular().SDF(), x.GetEmissive().SDF()
	base.Shininess, base.Lighting, base.DoubleSided = x.GetShininess(), x.GetLighting(), x.GetDoubleSided()
	return base
}

// NewInertial returns i as a message.
func NewInertial(i sdf.Inertial) *Inertial {
	m := i.Inertia
	return &Inertial{Mass: i.Mass, Pose: NewPose(i.Pose), Ixx: m.X.X, Ixy: m.X.Y, Ixz: m.X.Z, Iyy: m.Y.Y, Iyz: m.Y.Z, Izz: m.Z.Z}
}

// SDF returns the mass and its spread.
func (x *Inertial) SDF() sdf.Inertial {
	return sdf.Inertial{Mass: x.GetMass(), Pose: x.GetPose().Spatial(), Inertia: spatial.Mat3{
		X: spatial.V(x.GetIxx(), x.GetIxy(), x.GetIxz()),
		Y: spatial.V(x.GetIxy(), x.GetIyy(), x.GetIyz()),
		Z: spatial.V(x.GetIxz(), x.GetIyz(), x.GetIzz()),
	}}
}

// NewAxis returns a as a message.
func NewAxis(a sdf.Axis) *Axis {
	return &Axis{
		Xyz: NewVector3d(a.Direction), LimitLower: a.Lower, LimitUpper: a.Upper, LimitEffort: a.Effort, LimitVelocity: a.Velocity,
		Damping: a.Damping, Friction: a.Friction,
	}
}

// SDF returns the axis.
func (x *Axis) SDF() sdf.Axis {
	return sdf.Axis{
		Direction: x.GetXyz().Vec3(), Lower: x.GetLimitLower(), Upper: x.GetLimitUpper(),
		Effort: x.GetLimitEffort(), Velocity: x.GetLimitVelocity(), Damping: x.GetDamping(), Friction: x.GetFriction(),
	}
}

// fogTypes is in the order of [Fog_FogType], paired as Gazebo pairs them.
var fogTypes = [...]sdf.FogType{sdf.NoFog, sdf.LinearFog, sdf.ConstantFog, sdf.QuadraticFog}

// NewScene returns the settings of s as a message with no models or lights.
func NewScene(s sdf.Scene) *Scene {
	scene := &Scene{Ambient: NewColor(s.Ambient), Background: NewColor(s.Background), Shadows: s.Shadows, Grid: s.Grid}
	if s.Sky {
		scene.Sky = &Sky{}
	}
	if kind := slices.Index(fogTypes[:], s.Fog.Type); kind > 0 {
		scene.Fog = &Fog{
			Type: Fog_FogType(kind), Color: NewColor(s.Fog.Color),
			Density: float32(s.Fog.Density), Start: float32(s.Fog.Start), End: float32(s.Fog.End),
		}
	}
	return scene
}

// SDF returns the scene's settings.
func (x *Scene) SDF() sdf.Scene {
	fog := x.GetFog()
	scene := sdf.Scene{
		Ambient: x.GetAmbient().SDF(), Background: x.GetBackground().SDF(), Shadows: x.GetShadows(), Grid: x.GetGrid(), Sky: x.GetSky() != nil,
		Fog: sdf.Fog{
			Type: sdf.NoFog, Color: fog.GetColor().SDF(),
			Density: float64(fog.GetDensity()), Start: float64(fog.GetStart()), End: float64(fog.GetEnd()),
		},
	}
	if kind := int(fog.GetType()); kind > 0 && kind < len(fogTypes) {
		scene.Fog.Type = fogTypes[kind]
	}
	return scene
}
