layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;

centroid in vec4 color[];
flat in vec4 surface[];
in float width[];

centroid out vec4 line_color;
noperspective out vec2 place;  // in pixels, along the segment from its start, and across it
flat out vec3 shape;           // its length, and the radius at each end

// A quad on the screen around the segment, with room for round ends, which also close the joints.
void main() {
    if (min(width[0], width[1]) < 0.0) return;
    vec4 ends[2] = vec4[](gl_in[0].gl_Position, gl_in[1].gl_Position);
    vec4 colors[2] = vec4[](color[0], color[1]);
    vec2 depths = vec2(ends[0].z + ends[0].w, ends[1].z + ends[1].w);
    if (max(depths.x, depths.y) <= 0.0) return;
    if (min(depths.x, depths.y) < 0.0) {  // what is behind the near plane cannot be projected
        float share = depths.x / (depths.x - depths.y);
        int behind = depths.x < 0.0 ? 0 : 1;
        ends[behind] = mix(ends[0], ends[1], share);
        colors[behind] = mix(colors[0], colors[1], share);
    }
    vec2 span = (ends[1].xy / ends[1].w - ends[0].xy / ends[0].w) * 0.5 * screen.xy;
    vec2 along = length(span) > 1e-4 ? normalize(span) : vec2(1.0, 0.0);
    vec2 radii = 0.5 * max(width[0] / vec2(ends[0].w, ends[1].w), THINNEST_LINE);
    for (int corner = 0; corner < 4; corner++) {
        int end = corner >> 1;
        vec2 offset = (vec2(end, corner & 1) * 2.0 - 1.0) * radii[end];
        vec2 pixels = along * offset.x + vec2(-along.y, along.x) * offset.y;
        gl_Position = ends[end] + vec4(pixels * 2.0 / screen.xy * ends[end].w, 0.0, 0.0);
        line_color = colors[end] * vec4(vec3(1.0 + 0.3 * surface[0].w), 1.0);
        place = offset + vec2(float(end) * length(span), 0.0);
        shape = vec3(length(span), radii);
        EmitVertex();
    }
}
