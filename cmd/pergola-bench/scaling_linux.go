package main

import (
	"encoding/binary"
	"fmt"
	"math"
)

// mostGrowth is how much more time or memory ten times the things may take.
const mostGrowth = 12

// scaling is a kind of world that is run at two sizes: count, and ten times that.
type scaling struct {
	things string
	count  int
	// build returns what the world holds, and adds any other file that it needs.
	build func(count int, files map[string][]byte) string
}

var scalings = []scaling{
	{"bodies", 1000, func(count int, _ map[string][]byte) string { return bodies(count, 100, 1, false) }},
	// The chain starts nearly upright below its hinge. From level, its end would crack like a whip.
	{"links", 200, func(count int, _ map[string][]byte) string { return chain(0, count, "1000 0 1.55 0") }},
	{"topics", 500, func(count int, _ map[string][]byte) string {
		listeners := repeat(count, func(i int) string { return controller("j", fmt.Sprintf("<topic>/speed_%d</topic>", i)) })
		return model("fan", "0 0 1 0 0 0", plainLink("l", rod, origin)+hinge("j", "world", "l", "0 0 1", origin)+listeners, false)
	}},
	{"triangles", 20_000, func(count int, files map[string][]byte) string {
		name := fmt.Sprintf("bowl_%d.stl", count)
		files[name] = bowl(count)
		terrain := solid{"<mesh><uri>" + name + "</uri></mesh>", "1", "1", "1"}
		return model("terrain", "0 0 0.02 0 0 0", plainLink("link", terrain, origin), true) + bodies(25, 5, 1, false)
	}},
}

func (s scaling) world(count int) string { return fmt.Sprintf("%s_%d", s.things, count) }

func scaledWorlds(files map[string][]byte) map[string]string {
	worlds := map[string]string{}
	for _, s := range scalings {
		for _, count := range []int{s.count, 10 * s.count} {
			worlds[s.world(count)] = s.build(count, files)
		}
	}
	return worlds
}

// bowl returns a binary STL file of a shallow dish 20 m wide, in about so many triangles.
func bowl(triangles int) []byte {
	cells := int(math.Round(math.Sqrt(float64(triangles) / 2)))
	file := binary.LittleEndian.AppendUint32(make([]byte, 80), uint32(2*cells*cells))
	add := func(corners ...[2]int) {
		file = append(file, make([]byte, 12)...) // the normal, which readers work out
		for _, corner := range corners {
			x, y := 20*float64(corner[0])/float64(cells)-10, 20*float64(corner[1])/float64(cells)-10
			for _, value := range []float64{x, y, (x*x + y*y) / 400} {
				file = binary.LittleEndian.AppendUint32(file, math.Float32bits(float32(value)))
			}
		}
		file = append(file, 0, 0)
	}
	for i := range cells {
		for k := range cells {
			add([2]int{i, k}, [2]int{i + 1, k}, [2]int{i + 1, k + 1})
			add([2]int{i, k}, [2]int{i + 1, k + 1}, [2]int{i, k + 1})
		}
	}
	return file
}
