uniform sampler2D quads;   // five texels each: rectangle, colour, detail, shape, clip
// In the order of drawing, four texels each: the top left corner, a pixel across, a pixel down, and the front.
// Beside them are the quads drawn before it, its start in `quads`, how many show from behind, and the start
// of its roundings or 0. The front of a curved panel is a pixel long, and points to its axis.
uniform sampler2D panels;
uniform int panel_count;
uniform bool depth_only;
uniform int stride;   // 1, or -1 to go from the front of the stack to its back
uniform vec4 curve;   // in pixels: the radius or 0, the middle's x and a facet's width. Then the most facets.
uniform float side;   // of a curve: 1 draws what faces the eye, and -1 what is turned away
uniform float hole;   // if it is not 0, a box is drawn plain, and smaller by at least so many pixels
uniform vec4 canvas;  // if it is not 0, the scale and the shift that take pixels flat into a picture
uniform float canvas_texel;

out vec2 place;  // in pixels from the quad's centre, along its own sides
out vec2 pixel;  // from the panel's corner
flat out vec2 half_size;
flat out vec4 color;
flat out vec4 detail;  // a box's border colour, or a glyph's texels
flat out vec4 shape;   // radius (or a glyph's thickening), border, blur, kind
flat out vec4 clip;
flat out ivec2 rounding;  // where the panel's roundings start in `quads`, and this quad's among them or 0
out float facing;

const float PI = 3.14159265;
const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);

vec4 plane[4];

vec3 to_world(vec2 at) { return plane[0].xyz + plane[1].xyz * at.x + plane[2].xyz * at.y; }

vec3 to_curve(vec2 at) {
    float angle = (at.x - curve.y) / curve.x, rise = sin(0.5 * angle);
    return to_world(vec2(curve.y + curve.x * sin(angle), at.y)) + plane[3].xyz * (2.0 * curve.x * rise * rise);
}

// Room for the soft edge, which is about a screen pixel wide.
float margin(float screen_pixel) { return shape.w == GLYPH ? 0.0 : shape.z + 2.0 * screen_pixel; }

float margin_at(vec3 point) { return margin(eye.w * distance(eye.xyz, point) / length(plane[1].xyz)); }

// The upright box around a quad is a strip of as many facets as it needs. The other vertices join its last.
vec4 bent(vec2 centre, mat2 sides) {
    vec2 reach = abs(sides[0]) * half_size.x + abs(sides[1]) * half_size.y;
    vec2 low = max(centre - reach, clip.xy), high = min(centre + reach, clip.zw);
    vec2 room = vec2(max(margin_at(to_curve(low)), margin_at(to_curve(high))));
    low = max(low - room, vec2(curve.y - PI * curve.x, -1e9));
    high = min(high + room, vec2(curve.y + PI * curve.x, 1e9));
    float facets = clamp(ceil((high.x - low.x) / curve.z), 1.0, curve.w);
    pixel = mix(low, high, vec2(min(float(gl_VertexID >> 1) / facets, 1.0), gl_VertexID & 1));
    place = (pixel - centre) * sides;
    float angle = (pixel.x - curve.y) / curve.x;
    vec3 point = to_curve(pixel), away = normalize(point - eye.xyz);
    vec3 normal = cross(plane[1].xyz * cos(angle) + plane[3].xyz * sin(angle), plane[2].xyz);
    facing = -side * sign(dot(cross(plane[1].xyz, plane[2].xyz), plane[3].xyz)) * dot(away, normalize(normal));
    // Its depth lies a little behind it, as another panel on the same curve has other facets.
    if (depth_only) point += away * length(plane[3].xyz);
    return any(lessThan(high, low)) ? NOWHERE : view_projection * vec4(point, 1.0);
}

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
    int quad = first + stride * gl_InstanceID, panel = panel_of(quad);
    for (int i = 0; i < 4; i++) plane[i] = FETCH(panels, 4 * panel + i);
    int number = quad - int(plane[0].w);
    int row = 5 * (int(plane[1].w) + number);
    vec4 rect = FETCH(quads, row);
    color = FETCH(quads, row + 1);
    detail = FETCH(quads, row + 2);
    shape = FETCH(quads, row + 3);
    clip = FETCH(quads, row + 4);
    rounding = ivec2(5 * int(plane[3].w), 0);
    if (rounding.x > 0) rounding.y = int(FETCH(quads, rounding.x + (number >> 2))[number & 3]);

    vec2 centre = rect.xy + 0.5 * rect.zw;
    mat2 sides = mat2(1.0);
    half_size = 0.5 * rect.zw;
    if (shape.w == LINE) {  // a pill, turned
        vec2 along = length(rect.zw) > 1e-6 ? normalize(rect.zw) : vec2(1.0, 0.0);
        sides = mat2(along, vec2(-along.y, along.x));
        half_size = vec2(0.5 * length(rect.zw), 0.0) + shape.x;
    }
    if (hole > 0.0) {
        float rim = max(hole, margin_at(to_world(centre)));
        half_size = max(half_size - rim, 0.0);
        shape = vec4(max(shape.x - rim, 0.0), 0.0, 0.0, 0.0);
    }
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    facing = 1.0;
    if (canvas.x != 0.0) {
        place = corner * (half_size + margin(canvas_texel));
        pixel = centre + sides * place;
        gl_Position = vec4(pixel * canvas.xy + canvas.zw, 0.0, 1.0);
    } else if (curve.x > 0.0) {
        gl_Position = bent(centre, sides);
    } else {
        place = corner * (half_size + margin_at(to_world(centre + sides * (corner * half_size))));
        pixel = centre + sides * place;
        bool turned_away = number >= int(plane[2].w) && dot(eye.xyz - plane[0].xyz, plane[3].xyz) < 0.0;
        gl_Position = turned_away ? NOWHERE : view_projection * vec4(to_world(pixel), 1.0);
    }
    if (depth_only && (shape.w == GLYPH || shape.w == LINE || color.a < 1.0)) gl_Position = NOWHERE;
}
