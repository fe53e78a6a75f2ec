// assets::Vertex, then MeshInstance.
layout(location = 0) in vec3 position;
layout(location = 2) in vec2 uv;
layout(location = 4) in vec4 row_x;
layout(location = 5) in vec4 row_y;
layout(location = 6) in vec4 row_z;
layout(location = 10) in vec2 tiling;

vec4 world_position() { return vec4(vec4(position, 1.0) * mat3x4(row_x, row_y, row_z), 1.0); }
