#version 450

layout(location = 0) in vec4 position;
layout(location = 1) in vec4 normal;  // packed as 10-10-10-2, which some hosts cannot fetch
layout(location = 0) out float brightness;

layout(push_constant) uniform Scene {
  mat4 transform;
  vec3 light;
};

// The bias keeps this finite, unless a driver rounds it away.
float Falloff(vec3 offset) { return 1.0 / (dot(offset, offset) + 1e-8); }

void main() {
  vec3 offset = light - position.xyz;
  float facing = dot(normal.xyz, normalize(offset));
  if (facing < 0.0) facing = 0.0;
  brightness = facing * Falloff(offset);
  gl_Position = transform * position;
}
