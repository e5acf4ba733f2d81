layout(location = 0) in vec4 quad_rect;
layout(location = 1) in vec4 quad_color;
layout(location = 2) in vec4 quad_detail;  // a box's border colour, or a glyph's texels
layout(location = 3) in vec4 quad_shape;   // radius, border, blur, 1 for a glyph

uniform vec3 plane[3];  // the top left corner, a pixel across, a pixel down

out vec2 place;  // in pixels from the quad's centre
flat out vec2 half_size;
flat out vec4 color;
flat out vec4 detail;
flat out vec4 shape;

vec3 to_world(vec2 pixel) { return plane[0] + plane[1] * pixel.x + plane[2] * pixel.y; }

void main() {
    half_size = 0.5 * quad_rect.zw;
    vec2 centre = quad_rect.xy + half_size;
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    // Room for the soft edge, which is about a screen pixel wide.
    float screen_pixel = eye.w * distance(eye.xyz, to_world(centre + corner * half_size)) / length(plane[1]);
    place = corner * (half_size + (1.0 - quad_shape.w) * (quad_shape.z + 2.0 * screen_pixel));
    color = quad_color;
    detail = quad_detail;
    shape = quad_shape;
    gl_Position = view_projection * vec4(to_world(centre + place), 1.0);
}
