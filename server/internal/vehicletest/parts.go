package vehicletest

import "fmt"

// Radius is that of a [Wheel], and the height of its axle.
const Radius = 0.1

// Link returns a link with a mass, the inertia of a body about 20 cm across, and more children.
func Link(name, pose string, mass float64, children string) string {
	return fmt.Sprintf(`<link name="%s"><pose>%s</pose><inertial><mass>%g</mass>`+
		`<inertia><ixx>%[4]g</ixx><iyy>%[4]g</iyy><izz>%[4]g</izz></inertia></inertial>%s</link>`, name, pose, mass, mass*0.004, children)
}

// Base returns the link "base", of 8 kg, at the height of the axles.
func Base() string { return Link("base", "0 0 0.1 0 0 0", 8, "") }

// Collision returns one with a geometry, and the children of <ode> for its friction.
func Collision(geometry, friction string) string {
	return `<collision name="collision"><geometry>` + geometry + "</geometry><surface><friction><ode>" + friction + "</ode></friction></surface></collision>"
}

// Joint returns a joint about an axis.
func Joint(name, kind, parent, child, axis string) string {
	return fmt.Sprintf(`<joint name="%s" type="%s"><parent>%s</parent><child>%s</child><axis><xyz>%s</xyz></axis></joint>`, name, kind, parent, child, axis)
}

// Wheel returns a ball of 0.5 kg, the link NAME_wheel, on a joint NAME that rolls it forward.
func Wheel(name, parent string, x, y float64, friction string) string {
	ball := Collision(fmt.Sprintf("<sphere><radius>%g</radius></sphere>", Radius), friction)
	return Link(name+"_wheel", fmt.Sprintf("%g %g %g 0 0 0", x, y, Radius), 0.5, ball) + Joint(name, "revolute", parent, name+"_wheel", "0 1 0")
}

// Cart returns a base on the wheels "left" and "right", 0.4 m apart, and two that slide freely.
func Cart() string {
	const slick = "<mu>0</mu><mu2>0</mu2>"
	return Base() + Wheel("left", "base", 0, 0.2, "") + Wheel("right", "base", 0, -0.2, "") +
		Wheel("nose", "base", 0.3, 0, slick) + Wheel("tail", "base", -0.3, 0, slick)
}
