package sdf

import "strings"

// vocabulary lists the children that an element may have. A key is an element's name,
// or "parent/name" where the name alone is not enough. What lies below an element
// without an entry, such as a <plugin> or a <camera>, is left to whoever reads it.
var vocabulary = wordLists(map[string]string{
	"sdf": "world model light actor include",
	"world": `model include light joint frame plugin actor physics gravity scene gui audio wind magnetic_field
		atmosphere spherical_coordinates road state population gz:policies`,
	"spherical_coordinates": `surface_model world_frame_orientation latitude_deg longitude_deg elevation heading_deg
		surface_axis_equatorial surface_axis_polar`,
	"world/wind":    "linear_velocity",
	"atmosphere":    "temperature pressure temperature_gradient",
	"gz:policies":   "include_server_config_plugins include_gui_default_plugins",
	"world/physics": "max_step_size real_time_factor real_time_update_rate max_contacts dart ode bullet simbody",
	"scene":         "ambient background sky shadows fog grid origin_visual",
	"sky":           "time sunrise sunset clouds cubemap_uri",
	"fog":           "color type start end density",
	"include":       "uri name pose static placement_frame plugin model_state",
	"model":         "link joint model include frame plugin pose static self_collide allow_auto_disable enable_wind gripper model_state",
	"frame":         "pose",
	"link": `pose inertial collision visual sensor light gravity kinematic self_collide enable_wind must_be_base_link
		velocity_decay battery projector particle_emitter audio_sink audio_source`,
	"inertial":         "mass inertia pose density auto_inertia_params fluid_added_mass",
	"inertia":          "ixx ixy ixz iyy iyz izz",
	"fluid_added_mass": "xx xy xz xp xq xr yy yz yp yq yr zz zp zq zr pp pq pr qq qr rr",
	"collision":        "pose geometry surface density auto_inertia_params laser_retro max_contacts",
	"visual":           "pose geometry material transparency cast_shadows visibility_flags plugin laser_retro meta",
	"geometry":         strings.Join(shapesByRank, " "),
	"box":              "size",
	"sphere":           "radius",
	"cylinder":         "radius length",
	"capsule":          "radius length",
	"cone":             "radius length",
	"ellipsoid":        "radii",
	"plane":            "normal size",
	"mesh":             "uri scale submesh convex_decomposition",
	"submesh":          "name center",
	"polyline":         "point height",
	"heightmap":        "uri size pos texture blend sampling use_terrain_paging",
	"texture":          "size diffuse normal",
	"blend":            "min_height fade_dist",

	"actor":        "pose skin animation script link joint plugin static",
	"skin":         "filename scale",
	"animation":    "filename scale interpolate_x",
	"actor/script": "loop delay_start auto_start trajectory",
	"trajectory":   "waypoint",
	"waypoint":     "time pose",

	"surface":          "friction bounce contact soft_contact",
	"surface/friction": "ode bullet torsional",
	"friction/ode":     "mu mu2 fdir1 slip1 slip2",
	"surface/bounce":   "restitution_coefficient threshold",
	"surface/contact": `collide_bitmask category_bitmask collide_without_contact collide_without_contact_bitmask
		poissons_ratio elastic_modulus ode bullet`,

	"material":        "ambient diffuse specular emissive shininess lighting double_sided pbr script shader render_order",
	"material/script": "uri name",
	"pbr":             "metal specular",
	"pbr/specular": `specular glossiness albedo_map specular_map glossiness_map environment_map ambient_occlusion_map
		normal_map emissive_map light_map`,
	"metal": `metalness roughness albedo_map roughness_map metalness_map environment_map ambient_occlusion_map
		normal_map emissive_map light_map`,

	"light":       "pose diffuse specular intensity direction attenuation spot cast_shadows light_on visualize",
	"attenuation": "range constant linear quadratic",
	"spot":        "inner_angle outer_angle falloff",
	"sensor": `pose topic update_rate plugin always_on visualize enable_metrics frame_id gz_frame_id ignition_frame_id
		air_pressure air_speed altimeter camera contact force_torque gps imu lidar logical_camera magnetometer navsat
		ray rfid rfidtag sonar transceiver`,

	"joint":    "parent child pose axis axis2 sensor screw_thread_pitch thread_pitch gearbox_ratio gearbox_reference_body physics",
	"axis":     "xyz limit dynamics mimic",
	"axis2":    "xyz limit dynamics mimic",
	"dynamics": "damping friction spring_reference spring_stiffness",
	"limit":    "lower upper effort velocity stiffness dissipation",
	"mimic":    "multiplier offset reference",
})

// attributes lists the attributes of the elements on which a wrong one would matter.
var attributes = wordLists(map[string]string{
	"pose":     "relative_to degrees rotation_format",
	"xyz":      "expressed_in",
	"frame":    "name attached_to",
	"model":    "name canonical_link placement_frame",
	"include":  "merge",
	"inertial": "auto",
	"mimic":    "joint axis",
	"light":    "name type",
})

// repeatable lists the elements that may come more than once in their parent.
var repeatable = strings.Fields(`world model include light joint frame plugin actor physics road state population link
	gripper collision visual sensor battery projector particle_emitter audio_sink audio_source polyline uri
	point texture blend animation trajectory waypoint`)

// retired holds, by "parent/name", the elements that a later version took away.
var retired = map[string]struct {
	since  version
	advice string
}{
	"physics/gravity":              {gravityInWorld, "move it into <world>"},
	"physics/magnetic_field":       {gravityInWorld, "move it into <world>"},
	"axis/use_parent_model_frame":  {frameSemantics, `for the model's frame, write <xyz expressed_in="__model__">`},
	"axis2/use_parent_model_frame": {frameSemantics, `for the model's frame, write <xyz expressed_in="__model__">`},
}

// lacking lists, by "parent/name", what acts in Gazebo and not in Pergola.
var lacking = strings.Fields(`link/particle_emitter link/projector
	sky/cubemap_uri`)

// inert lists, by "parent/name", what acts neither in Pergola nor in Gazebo Sim with its default engine.
var inert = strings.Fields(`world/road world/state world/population model/gripper model/model_state include/model_state
	physics/ode physics/bullet physics/simbody link/velocity_decay link/audio_sink link/audio_source link/battery
	friction/bullet friction/torsional contact/ode contact/bullet contact/collide_without_contact surface/soft_contact
	joint/physics actor/joint`)

func wordLists(texts map[string]string) map[string][]string {
	lists := make(map[string][]string, len(texts))
	for key, text := range texts {
		lists[key] = strings.Fields(text)
	}
	return lists
}
