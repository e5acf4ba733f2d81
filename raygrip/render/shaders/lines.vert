// Each of OpenGL's instances is a segment, with six vertices for each entity that has these lines.
layout(location = 0) in vec3 start;
layout(location = 1) in vec3 stop;
layout(location = 2) in vec4 start_color;
layout(location = 3) in vec4 stop_color;

centroid out vec4 line_color;
out vec2 deep_place;  // in pixels, along the segment from its start and across it, times the depth
flat out vec3 shape;  // its length, and the radius at each end
#ifdef CUT
out vec3 position;
#endif

const int CORNERS[6] = int[](0, 1, 2, 2, 1, 3);

// A quad on the screen around the segment, with room for round ends, which also close the joints.
void main() {
    int texel = texel_of(gl_VertexID / 6), corner = CORNERS[gl_VertexID % 6];
    mat4x3 model = model_at(texel);
    vec4 first_end = view_projection * vec4(model * vec4(start, 1.0), 1.0);
    vec4 last_end = view_projection * vec4(model * vec4(stop, 1.0), 1.0);
    vec2 depths = vec2(first_end.z + first_end.w, last_end.z + last_end.w);
    // What is behind the near plane cannot be projected, and is cut off.
    float cut = depths.x / (depths.x - depths.y);
    vec4 from = depths.x < 0.0 ? mix(first_end, last_end, cut) : first_end;
    vec4 to = depths.y < 0.0 ? mix(first_end, last_end, cut) : last_end;

    vec2 span = (to.xy / to.w - from.xy / from.w) * 0.5 * screen.xy;
    vec2 along = length(span) > 1e-4 ? normalize(span) : vec2(1.0, 0.0);
    vec2 radii = 0.5 * max(width_of(model) / vec2(from.w, to.w), THINNEST_LINE);
    int end = corner >> 1;
    vec2 offset = (vec2(end, corner & 1) * 2.0 - 1.0) * radii[end];
    vec2 pixels = along * offset.x + vec2(-along.y, along.x) * offset.y;
    vec4 middle = end == 0 ? from : to;
    bool unseen = is_missing(start) || is_missing(stop) || max(depths.x, depths.y) <= 0.0;
    gl_Position = unseen ? OUT_OF_VIEW : middle + vec4(pixels * 2.0 / screen.xy * middle.w, 0.0, 0.0);

    line_color = mix(color_at(texel, start_color), color_at(texel, stop_color), depths[end] < 0.0 ? cut : float(end));
    line_color.rgb *= 1.0 + 0.3 * surface_at(texel).w;
    deep_place = (offset + vec2(float(end) * length(span), 0.0)) * middle.w;
    shape = vec3(length(span), radii);
#ifdef CUT
    position = model * vec4(mix(start, stop, depths[end] < 0.0 ? cut : float(end)), 1.0);
#endif
}
