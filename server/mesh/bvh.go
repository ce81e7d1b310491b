package mesh

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pergola-sim/pergola/server/charset"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
)

var bvhChannels = []string{"xposition", "yposition", "zposition", "xrotation", "yrotation", "zrotation"}

// bvhFile is the state of reading a BVH motion capture.
type bvhFile struct {
	scene scene
	// open holds the joints whose braces are open. An end site is absent.
	open []int
	// channels holds, for each joint, an index in bvhChannels for each of its numbers.
	channels [][]int
	row      []float64
	tracks   []Track

	frames, framesRead int
	frameTime          float64
}

func (r *reading) readBVH(data []byte) (*Mesh, error) {
	text, _ := charset.Decode(data)
	var b bvhFile
	err := eachLine(r.path, text, func(_ problem.Place, words []string) error {
		if b.frameTime > 0 {
			return b.readFrame(words)
		}
		return b.readHeading(words)
	})
	switch {
	case err != nil:
		return nil, err
	case b.framesRead == 0:
		return nil, errors.New("the file has no frames: it is cut short, or is no BVH animation")
	case b.framesRead < b.frames-1: // exporters disagree on whether the first frame counts
		return nil, fmt.Errorf("the file is cut short: expected %d frames, found %d", b.frames, b.framesRead)
	}
	b.scene.animations = []Animation{{Tracks: b.tracks}}
	mesh, err := b.scene.flatten(1)
	if err != nil {
		return nil, err
	}
	mesh.captured = true
	return mesh, nil
}

func (b *bvhFile) current() int {
	if len(b.open) == 0 {
		return absent
	}
	return b.open[len(b.open)-1]
}

func (b *bvhFile) readHeading(words []string) (err error) {
	last := words[len(words)-1]
	switch keyword := strings.ToUpper(words[0]); {
	case keyword == "HIERARCHY", keyword == "MOTION", keyword == "{":
	case keyword == "ROOT", keyword == "JOINT":
		return b.openJoint(strings.TrimSpace(strings.TrimSuffix(strings.Join(words[1:], " "), "{")))
	case keyword == "END":
		b.open = append(b.open, absent)
	case keyword == "}" && len(b.open) > 0:
		b.open = b.open[:len(b.open)-1]
	case keyword == "OFFSET" && len(b.open) > 0:
		return b.readOffset(words[1:])
	case keyword == "CHANNELS" && b.current() != absent && len(words) > 1:
		return b.readChannels(words[2:])
	case strings.HasPrefix(keyword, "FRAMES"):
		if b.frames, err = strconv.Atoi(last[strings.LastIndex(last, ":")+1:]); err != nil {
			return fmt.Errorf("found %.40q, expected a count of frames", last)
		}
	case keyword == "FRAME" && len(b.row) > 0:
		if b.frameTime, err = parseNumber(last); err == nil && !(b.frameTime > 0) {
			return fmt.Errorf("the frame time is %g, expected more than 0", b.frameTime)
		}
	default:
		return fmt.Errorf("found %.40q, which does not belong here in a BVH file", words[0])
	}
	return err
}

func (b *bvhFile) openJoint(name string) error {
	if len(b.tracks) == maxJoints {
		return errTooManyJoints
	}
	joint, err := b.scene.addNode(name, b.current(), Identity())
	if err != nil {
		return err
	}
	b.scene.nodes[joint].isBone = true
	b.open, b.channels, b.tracks = append(b.open, joint), append(b.channels, nil), append(b.tracks, Track{Joint: joint})
	return nil
}

func (b *bvhFile) readOffset(words []string) error {
	offset, err := parseVector(words)
	if joint := b.current(); joint != absent {
		n := &b.scene.nodes[joint]
		n.local.Offset, n.world.Offset = offset, n.world.Offset.Add(offset)
	}
	return err
}

func (b *bvhFile) readChannels(names []string) error {
	for _, name := range names {
		kind := slices.Index(bvhChannels, strings.ToLower(name))
		if kind < 0 {
			return fmt.Errorf("found %.40q, expected a channel such as Xposition or Zrotation", name)
		}
		b.channels[b.current()], b.row = append(b.channels[b.current()], kind), append(b.row, 0)
	}
	return nil
}

func (b *bvhFile) readFrame(words []string) error {
	if err := errors.Join(parseNumbers(b.row, words), b.scene.countKeys(len(b.tracks))); err != nil {
		return err
	}
	axes := [3]spatial.Vec3{{X: 1}, {Y: 1}, {Z: 1}}
	values := b.row
	for joint, kinds := range b.channels {
		offset := b.scene.nodes[joint].local.Offset
		position, turn := [3]float64{offset.X, offset.Y, offset.Z}, spatial.NoRotation()
		for i, kind := range kinds {
			if kind < len(position) {
				position[kind] = values[i]
			} else {
				turn = turn.Mul(spatial.AxisAngle(axes[kind-len(position)], values[i]*radiansPerDegree))
			}
		}
		values = values[len(kinds):]
		key := Key{Time: float64(b.framesRead) * b.frameTime, Position: vector(position[:]), Rotation: turn, Scale: spatial.V(1, 1, 1)}
		b.tracks[joint].Keys = append(b.tracks[joint].Keys, key)
	}
	b.framesRead++
	return nil
}
