// Prepended to the vertex shaders of meshes, lines and points.

uniform float radius;  // of a line or a point

// Where the texels of an instance begin, by its place in the draw.
int texel_of(int instance) { return 5 * FETCH(order, first + instance).r; }

mat4x3 model_at(int texel) {
    return transpose(mat3x4(FETCH(instances, texel), FETCH(instances, texel + 1), FETCH(instances, texel + 2)));
}

vec4 color_at(int texel, vec4 srgb) {
    if ((parts & HAS_COLORS) == 0) return FETCH(instances, texel + 3);
    vec3 tint = mix(srgb.rgb / 12.92, pow((srgb.rgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb.rgb));
    return FETCH(instances, texel + 3) * vec4(tint, srgb.a);
}

// Roughness, metallic, unlit, highlight.
vec4 surface_at(int texel) { return FETCH(instances, texel + 4); }

// Of a line or a point, in pixels at a depth of 1.
float width_of(mat4x3 model) {
    return 2.0 * radius * max(length(model[0]), max(length(model[1]), length(model[2]))) * screen.z / eye.w;
}

bool is_missing(vec3 point) { return abs(point.x) > 1e38; }

const vec4 OUT_OF_VIEW = vec4(2.0, 2.0, 2.0, 1.0);
