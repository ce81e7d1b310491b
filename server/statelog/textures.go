package statelog

import (
	"bytes"
	"fmt"
	"html"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/state"
)

// A gz.msgs.Material has its textures in a message PBR, which Pergola's topics leave out.
const (
	pbrField, workflowField, metalnessField, roughnessField = 10, 1, 4, 6
	metalWorkflow, specularWorkflow                         = 1, 2
)

var (
	materialKind = state.TypeID("Material")
	// pbrElements gives the name in SDF of each of that message's numbers and files.
	pbrElements = map[protowire.Number]string{
		2: "albedo_map", 3: "normal_map", metalnessField: "metalness", 5: "metalness_map", roughnessField: "roughness", 7: "roughness_map",
		8: "glossiness", 9: "glossiness_map", 10: "specular_map", 11: "environment_map", 12: "ambient_occlusion_map", 13: "emissive_map", 14: "light_map",
	}
)

// withTextures adds to an encoded material what Gazebo needs to draw it.
func (c *collector) withTextures(data []byte, m sdf.Material) []byte {
	var pbr []byte
	for field, texture := range []*mesh.Texture{2: m.AlbedoMap, 3: m.NormalMap, 5: m.MetalnessMap, 7: m.RoughnessMap, 13: m.EmissiveMap, 14: m.LightMap} {
		if texture != nil && exists(texture.Path()) {
			pbr = protowire.AppendString(protowire.AppendTag(pbr, protowire.Number(field), protowire.BytesType), c.keep(texture.Path()))
		}
	}
	if !m.PBR {
		if pbr == nil {
			return data
		}
		m.Metalness, m.Roughness = 0, 1
	}
	pbr = protowire.AppendVarint(protowire.AppendTag(pbr, workflowField, protowire.VarintType), metalWorkflow)
	pbr = protowire.AppendFixed64(protowire.AppendTag(pbr, metalnessField, protowire.Fixed64Type), math.Float64bits(m.Metalness))
	pbr = protowire.AppendFixed64(protowire.AppendTag(pbr, roughnessField, protowire.Fixed64Type), math.Float64bits(m.Roughness))
	return protowire.AppendBytes(protowire.AppendTag(slices.Clip(data), pbrField, protowire.BytesType), pbr)
}

// sourceOfMaterial returns a <material> with the <pbr> of an encoded one, or nothing if that has none.
func (s *stage) sourceOfMaterial(data []byte) string {
	pbr := lastValues(lastValues(data)[pbrField])
	number, _ := protowire.ConsumeVarint(pbr[workflowField])
	workflow := map[uint64]string{metalWorkflow: "metal", specularWorkflow: "specular"}[number]
	if workflow == "" {
		return ""
	}
	var text string
	for _, field := range slices.Sorted(maps.Keys(pbrElements)) {
		name, value := pbrElements[field], pbr[field]
		content := html.EscapeString(s.locate(string(value)))
		if !strings.HasSuffix(name, "_map") {
			bits, _ := protowire.ConsumeFixed64(value) // Zero is not sent, and is not SDF's default.
			content = fmt.Sprint(math.Float64frombits(bits))
		}
		if content != "" {
			text += fmt.Sprintf("<%s>%s</%[1]s>", name, content)
		}
	}
	return fmt.Sprintf("<material><pbr><%s>%s</%[1]s></pbr></material>", workflow, text)
}

var textureURI = regexp.MustCompile(`<\w+_map>\s*([^<\s][^<]*)</`)

// checkTextures warns of a source's missing textures, which the decoder takes to have been told by a server.
func (s *stage) checkTextures(source []byte) {
	from, text, _ := bytes.Cut(source, []byte("\n"))
	for _, match := range textureURI.FindAllSubmatch(text, -1) {
		uri := strings.TrimSpace(html.UnescapeString(string(match[1])))
		if _, err := s.decoder.Loader.Finder.File(uri, string(from)); err != nil && uri != "__default__" {
			s.decoder.Report(problem.Place{}.Warningf("the texture %s is not loaded: it is neither in the log nor on the search paths", uri).
				Advise("--record-resources puts textures in a log"))
		}
	}
}

// lastValues returns the encoded value of each field of a message, up to any damage.
func lastValues(data []byte) map[protowire.Number][]byte {
	values := map[protowire.Number][]byte{}
	for {
		field, kind, size := protowire.ConsumeField(data)
		if size < 0 {
			return values
		}
		_, _, tagSize := protowire.ConsumeTag(data)
		if values[field] = data[tagSize:size]; kind == protowire.BytesType {
			values[field], _ = protowire.ConsumeBytes(values[field])
		}
		data = data[size:]
	}
}
