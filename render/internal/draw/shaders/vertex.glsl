layout(location = 0) in vec3 VertexPosition;
layout(location = 1) in vec3 VertexNormal;
// On a heightmap, this is the position in metres from its corner, height included.
layout(location = 2) in vec3 VertexTexcoord;
