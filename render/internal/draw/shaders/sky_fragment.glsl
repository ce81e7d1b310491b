in vec3 ray;
out vec4 color;

const vec3 HORIZON = vec3(0.59, 0.61, 0.67);
const vec3 BLUE = vec3(0.30, 0.47, 0.62);
const vec3 ZENITH = vec3(0.17, 0.33, 0.56);
const vec3 CLOUD = vec3(0.70, 0.71, 0.75);

vec4 hash(vec4 n) {
	n = fract(n * 0.1373);
	n *= n + 41.7;
	return fract(n * (n + n));
}

float noise(vec2 point) {
	vec2 cell = floor(point);
	vec2 blend = smoothstep(0.0, 1.0, point - cell);
	vec4 corners = hash(cell.x + 57.0 * cell.y + vec4(0.0, 1.0, 57.0, 58.0));
	vec2 rows = mix(corners.xz, corners.yw, blend.x);
	return mix(rows.x, rows.y, blend.y);
}

void main() {
	vec3 direction = normalize(ray);
	float height = max(direction.z, 0.0);
	vec3 sky = mix(BLUE, ZENITH, smoothstep(0.45, 1.0, height));

	const mat2 NEXT_OCTAVE = mat2(1.8, 1.3, -1.3, 1.8);
	vec2 overhead = 2.5 * direction.xy / (height + 0.15);
	float density = 0.0;
	for (float weight = 0.5; weight > 0.02; weight *= 0.5) {
		density += weight * noise(overhead);
		overhead = NEXT_OCTAVE * overhead;
	}
	sky = mix(sky, CLOUD, 0.9 * smoothstep(0.35, 0.8, density));
	color = vec4(mix(HORIZON, sky, smoothstep(0.0, 0.4, height)), 1.0);
}
