package mesh

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pergola-sim/pergola/server/internal/blend"
)

// readSkin also checks that the shape's weights stay within the skin.
func (g *gltf) readSkin(index int, shape []Part) (*skin, error) {
	source, err := entry(g.file.Skins, index, "skin")
	if err != nil {
		return nil, err
	}
	if len(source.Joints) > maxJoints {
		return nil, errTooManyJoints
	}
	if err := g.spend(16 * int64(len(source.Joints))); err != nil {
		return nil, err
	}
	s := &skin{inverseBinds: slices.Repeat([]Transform{Identity()}, len(source.Joints))}
	if source.InverseBindMatrices != nil {
		matrices, err := g.accessor(*source.InverseBindMatrices, 16)
		if err != nil {
			return nil, err
		}
		for i := range min(matrices.rows(), len(source.Joints)) {
			s.inverseBinds[i] = fromColumns(matrices.row(i))
		}
	}
	for _, joint := range source.Joints {
		bone, inScene := g.placed[joint]
		if !inScene {
			g.report(g.line(0).Warningf("skin %d is rigid, as node %d is not in the scene", index, joint))
			return nil, nil
		}
		s.bones, g.scene.nodes[bone].isBone = append(s.bones, bone), true
	}
	for _, part := range shape {
		if slices.ContainsFunc(part.Weights, func(w Weights) bool { return int(slices.Max(w.Joints[:])) >= len(s.bones) }) {
			return nil, fmt.Errorf("a vertex uses a joint that is not among the %d of skin %d", len(s.bones), index)
		}
	}
	return s, nil
}

// gltfPaths gives the count of numbers in each thing that a channel can move.
var gltfPaths = map[string]int{"translation": 3, "rotation": 4, "scale": 3}

func (g *gltf) readAnimations() error {
	if len(g.file.Skins) == 0 {
		return nil
	}
	for index, source := range g.file.Animations {
		animation, err := g.readAnimation(source)
		if err != nil {
			return fmt.Errorf("animation %d: %w", index, err)
		}
		g.scene.animations = append(g.scene.animations, animation)
	}
	return nil
}

func (g *gltf) readAnimation(source gltfAnimation) (Animation, error) {
	channels := map[int]map[string]channel{} // by node and path
	for _, c := range source.Channels {
		node, inScene := g.placed[valueOr(c.Target.Node, absent)]
		if !inScene || gltfPaths[c.Target.Path] == 0 {
			continue
		}
		sampler, err := entry(source.Samplers, c.Sampler, "sampler")
		if err != nil {
			return Animation{}, err
		}
		if channels[node] == nil {
			channels[node] = map[string]channel{}
		}
		if channels[node][c.Target.Path], err = g.readSampler(sampler, gltfPaths[c.Target.Path]); err != nil {
			return Animation{}, err
		}
	}
	animation := Animation{Name: source.Name}
	for _, node := range slices.Sorted(maps.Keys(channels)) {
		animation.Tracks = append(animation.Tracks, Track{Joint: node, Keys: bakePaths(g.scene.nodes[node].local.key(0), channels[node])})
	}
	return animation, nil
}

// readSampler joins the points of a cubic spline with straight lines.
func (g *gltf) readSampler(sampler *gltfSampler, width int) (channel, error) {
	times, err := g.accessor(sampler.Input, 1)
	if err != nil {
		return channel{}, err
	}
	values, err := g.accessor(sampler.Output, width)
	if err != nil {
		return channel{}, err
	}
	if err := g.scene.countKeys(times.rows()); err != nil {
		return channel{}, err
	}
	c := channel{times: times.values, values: values.values}
	if sampler.Interpolation == "CUBICSPLINE" && values.rows() == 3*times.rows() {
		c.values = nil
		for i := range times.rows() {
			c.values = append(c.values, values.row(3*i+1)...) // between the two tangents
		}
	}
	if len(c.times) == 0 || len(c.values) != len(c.times)*width || !slices.IsSorted(c.times) {
		return channel{}, errors.New("a sampler needs rising times and a value for each")
	}
	if sampler.Interpolation == "STEP" {
		return c.stepped(), g.scene.countKeys(times.rows()) // it has twice the keys
	}
	return c, nil
}

// bakePaths places a node at each time at which any of its channels has a value.
func bakePaths(rest Key, channels map[string]channel) []Key {
	var times []float64
	for _, path := range slices.Sorted(maps.Keys(channels)) {
		times = mergeTimes(times, channels[path])
	}
	keys := make([]Key, len(times))
	for i, time := range times {
		keys[i] = rest
		keys[i].Time = time
		for path, c := range channels {
			switch before, after, fraction := c.around(time); path {
			case "translation":
				keys[i].Position = blend.Point(vector(before), vector(after), fraction)
			case "scale":
				keys[i].Scale = blend.Point(vector(before), vector(after), fraction)
			default:
				keys[i].Rotation = blend.Rotation(quaternion(before), quaternion(after), fraction)
			}
		}
	}
	return keys
}
