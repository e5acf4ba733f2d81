uniform sampler2D quads;   // five texels each: rectangle, colour, detail, shape, clip
// In the order of drawing, four texels each: the top left corner, a pixel across, a pixel down, and the front.
// Beside the first three are the quads drawn before it, its start in `quads`, and how many show from behind.
uniform sampler2D panels;
uniform int panel_count;
uniform bool depth_only;

out vec2 place;  // in pixels from the quad's centre, along its own sides
out vec2 pixel;  // from the panel's corner
flat out vec2 half_size;
flat out vec4 color;
flat out vec4 detail;  // a box's border colour, or a glyph's texels
flat out vec4 shape;   // radius (or a glyph's thickening), border, blur, kind
flat out vec4 clip;

vec4 plane[4];

vec3 to_world(vec2 at) { return plane[0].xyz + plane[1].xyz * at.x + plane[2].xyz * at.y; }

int panel_of(int quad) {
    int low = 0, high = panel_count;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (int(FETCH(panels, 4 * middle).w) <= quad) low = middle;
        else high = middle;
    }
    return low;
}

void main() {
    int panel = panel_of(first + gl_InstanceID);
    for (int i = 0; i < 4; i++) plane[i] = FETCH(panels, 4 * panel + i);
    int number = first + gl_InstanceID - int(plane[0].w);
    int row = 5 * (int(plane[1].w) + number);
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
    float screen_pixel = eye.w * distance(eye.xyz, to_world(centre + sides * (corner * half_size))) / length(plane[1].xyz);
    place = corner * (half_size + (shape.w == GLYPH ? 0.0 : shape.z + 2.0 * screen_pixel));
    pixel = centre + sides * place;
    bool turned_away = number >= int(plane[2].w) && dot(eye.xyz - plane[0].xyz, plane[3].xyz) < 0.0;
    bool skipped = turned_away || depth_only && (shape.w == GLYPH || shape.w == LINE || color.a < 1.0);
    gl_Position = skipped ? vec4(2.0, 2.0, 2.0, 1.0) : view_projection * vec4(to_world(pixel), 1.0);
}
