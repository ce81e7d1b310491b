package mesh

import (
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// The words of each format, whether Pergola uses them or not.
var (
	objWords = strings.Fields(`v vt vn vp vc f l p o g s mg usemtl mtllib cstype deg bmat step curv curv2 surf parm trim hole scrv
		sp end con bevel c_interp d_interp lod shadow_obj trace_obj ctech stech maplib usemap`)
	mtlWords = strings.Fields(`newmtl ka kd ks ke km kt d tr tf ns ni pr pm ps pc pcr illum sharpness aniso anisor norm bump disp decal refl
		map_kd map_ka map_ks map_ke map_kn map_ns map_d map_tr map_pr map_pm map_ps map_bump map_disp map_refl map_aat map_orm map_rma`)
	passWords = strings.Fields(`ambient diffuse emissive specular lighting cull_hardware cull_software scene_blend scene_blend_op
		alpha_rejection texture_unit shading`)
	textureUnitWords = strings.Fields("texture scale scroll")

	// colladaWords lists the children of the elements in which a misspelling would lose something.
	colladaWords = map[string][]string{
		"asset": strings.Fields("unit up_axis title subject revision modified created keywords contributor coverage extra"),
		"mesh":  strings.Fields("source vertices lines linestrips polygons polylist triangles trifans tristrips extra"),
		"node": strings.Fields(`asset node matrix translate rotate scale skew lookat instance_geometry instance_controller
			instance_node instance_camera instance_light extra`),
		"lambert": shaderWords, "phong": shaderWords, "blinn": shaderWords,
	}
	shaderWords = strings.Fields(`emission ambient diffuse specular shininess reflective reflectivity transparent transparency
		index_of_refraction`)
)

// checkSpelling warns of a word that is nearly a known one. Any other is some other program's.
func (r *reading) checkSpelling(place problem.Place, word string, known []string) {
	if slices.Contains(known, word) || strings.HasPrefix(word, "#") || len(r.problems) >= maxProblems {
		return
	}
	if nearest, ok := xmlfile.Nearest(word, known); ok {
		r.report(place.Warningf("%q is not known and is ignored", word).Advise("did you mean %q?", nearest))
	}
}
