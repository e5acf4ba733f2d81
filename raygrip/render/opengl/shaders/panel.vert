uniform sampler2D quads;  // five texels each: rectangle, colour, detail, shape, clip
uniform vec3 plane[3];        // the top left corner, a pixel across, a pixel down
uniform bool depth_only;

out vec2 place;  // in pixels from the quad's centre, along its own sides
out vec2 pixel;  // from the panel's corner
flat out vec2 half_size;
flat out vec4 color;
flat out vec4 detail;  // a box's border colour, or a glyph's texels
flat out vec4 shape;   // radius (or a glyph's thickening), border, blur, kind
flat out vec4 clip;

vec3 to_world(vec2 at) { return plane[0] + plane[1] * at.x + plane[2] * at.y; }

void main() {
    int row = 5 * (first + gl_InstanceID);
    vec4 rect = FETCH(quads, row);
    color = FETCH(quads, row + 1);
    detail = FETCH(quads, row + 2);
    shape = FETCH(quads, row + 3);
    clip = FETCH(quads, row + 4);

    vec2 centre = rect.xy + 0.5 * rect.zw;
    mat2 sides = mat2(1.0);
    half_size = 0.5 * rect.zw;
    if (shape.w == LINE) {  // a pill, turned
        vec2 along = length(rect.zw) > 1e-6 ? normalize(rect.zw) : vec2(1.0, 0.0);
        sides = mat2(along, vec2(-along.y, along.x));
        half_size = vec2(0.5 * length(rect.zw), 0.0) + shape.x;
    }
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    // Room for the soft edge, which is about a screen pixel wide.
    float screen_pixel = eye.w * distance(eye.xyz, to_world(centre + sides * (corner * half_size))) / length(plane[1]);
    place = corner * (half_size + (shape.w == GLYPH ? 0.0 : shape.z + 2.0 * screen_pixel));
    pixel = centre + sides * place;
    bool skipped = depth_only && (shape.w == GLYPH || shape.w == LINE || color.a < 1.0);
    gl_Position = skipped ? vec4(2.0, 2.0, 2.0, 1.0) : view_projection * vec4(to_world(pixel), 1.0);
}
