layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_color;

out vec3 from_eye;  // not centroid, which would spoil its derivatives at edges
centroid out vec3 smooth_normal;
centroid out vec4 color;
flat out vec4 surface;

void main() {
    int row = 5 * texelFetch(order, first + gl_InstanceID).r;
    mat4x3 model = transpose(
        mat3x4(texelFetch(instances, row), texelFetch(instances, row + 1), texelFetch(instances, row + 2)));
    vec3 position = model * vec4(vertex_position, 1.0);

    // The cofactors take normals as the inverse transpose would, up to their length and the mirror's sign.
    mat3 cofactors = mat3(cross(model[1], model[2]), cross(model[2], model[0]), cross(model[0], model[1]));
    vec3 normal = cofactors * vertex_normal * (dot(model[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);

    from_eye = position - eye.xyz;
    smooth_normal = normal / max(length(normal), 1e-30);
    color = texelFetch(instances, row + 3) * vertex_color;
    surface = texelFetch(instances, row + 4);
    gl_Position = view_projection * vec4(position, 1.0);
}
