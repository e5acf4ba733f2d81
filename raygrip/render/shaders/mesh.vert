layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_color;
layout(location = 3) in vec2 vertex_uv;
layout(location = 4) in vec2 vertex_second_uv;
layout(location = 5) in float vertex_slot;
layout(location = 6) in vec4 vertex_joints;
layout(location = 7) in vec4 vertex_weights;

const int HAS_SECOND_UVS = 16, HAS_JOINTS = 64;

uniform isampler2D owners;  // each slot's only instance, for the draws of many meshes, whose `first` is -1
uniform sampler2D poses;    // three matrix rows for each joint

centroid out vec4 color;
flat out vec4 surface;
out vec3 from_eye;  // not centroid, which would spoil its derivatives at edges
centroid out vec3 smooth_normal;
out vec3 texture_place;
out vec2 second_uv;

mat4 skin() {
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < 4; i++) {
        int texel = 3 * int(vertex_joints[i]);
        rows += vertex_weights[i] * mat3x4(FETCH(poses, texel), FETCH(poses, texel + 1), FETCH(poses, texel + 2));
    }
    return mat4(transpose(rows));
}

void main() {
    int texel = first < 0 ? 5 * FETCH(owners, int(vertex_slot)).r : texel_of(gl_InstanceID);
    mat4x3 model = model_at(texel);
    if ((parts & HAS_JOINTS) != 0) model = model * skin();
    vec3 position = model * vec4(vertex_position, 1.0);
    color = color_at(texel, vertex_color);
    surface = surface_at(texel);
    gl_Position = view_projection * vec4(position, 1.0);

    // The cofactors take normals as the inverse transpose would, up to their length and the mirror's sign.
    mat3 cofactors = mat3(cross(model[1], model[2]), cross(model[2], model[0]), cross(model[0], model[1]));
    vec3 normal = (parts & HAS_NORMALS) == 0 ? vec3(0.0) : cofactors * vertex_normal;
    from_eye = position - eye.xyz;
    smooth_normal = normal * (dot(model[0], cofactors[0]) < 0.0 ? -1.0 : 1.0) / max(length(normal), 1e-30);
    texture_place = (parts & HAS_UVS) == 0 ? vertex_position : vec3(vertex_uv, 0.0);
    second_uv = (parts & HAS_SECOND_UVS) == 0 ? vertex_uv : vertex_second_uv;
}
