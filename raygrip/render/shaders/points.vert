layout(location = 0) in vec3 point;
layout(location = 2) in vec4 point_color;

centroid out vec4 color;
flat out vec4 surface;
out float width;  // in pixels

void main() {
    int texel = texel_of(gl_InstanceID);
    mat4x3 model = model_at(texel);
    color = color_at(texel, point_color);
    surface = surface_at(texel);
    vec3 position = model * vec4(point, 1.0);
    gl_Position = is_missing(point) || is_cut(position) ? OUT_OF_VIEW : view_projection * vec4(position, 1.0);
    width = gl_PointSize = max(width_of(model) / max(gl_Position.w, 1e-6), SMALLEST_POINT);
}
