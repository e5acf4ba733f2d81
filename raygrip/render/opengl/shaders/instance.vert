layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_color;  // sRGB
layout(location = 3) in vec2 vertex_uv;

centroid out vec4 color;
flat out vec4 surface;  // roughness, metallic, unlit, highlight

#ifdef MESH
out vec3 from_eye;  // not centroid, which would spoil its derivatives at edges
centroid out vec3 smooth_normal;
out vec3 texture_place;
#else
uniform float radius;
out float width;  // in pixels at a depth of 1, or below 0 where there is no point
#endif

void main() {
    int row = 5 * FETCH(order, first + gl_InstanceID).r;
    mat4x3 model = transpose(
        mat3x4(FETCH(instances, row), FETCH(instances, row + 1), FETCH(instances, row + 2)));
    vec3 position = model * vec4(vertex_position, 1.0);
    vec3 srgb = vertex_color.rgb;
    vec3 tint = mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
    color = FETCH(instances, row + 3) * vec4(tint, vertex_color.a);
    surface = FETCH(instances, row + 4);
    gl_Position = view_projection * vec4(position, 1.0);

#ifdef MESH
    // The cofactors take normals as the inverse transpose would, up to their length and the mirror's sign.
    mat3 cofactors = mat3(cross(model[1], model[2]), cross(model[2], model[0]), cross(model[0], model[1]));
    vec3 normal = cofactors * vertex_normal * (dot(model[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
    from_eye = position - eye.xyz;
    smooth_normal = normal / max(length(normal), 1e-30);
    texture_place = mapping == AS_GLOBE ? vertex_position : vec3(vertex_uv, 0.0);
#else
    float scale = max(length(model[0]), max(length(model[1]), length(model[2])));
    width = 2.0 * radius * scale * screen.z / eye.w;
    if (abs(vertex_position.x) > 1e38) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        width = -1.0;
    }
#endif
#ifdef POINTS
    width = gl_PointSize = max(width / max(gl_Position.w, 1e-6), SMALLEST_POINT);
#endif
}
