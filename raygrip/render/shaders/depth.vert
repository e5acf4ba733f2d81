// Each vertex is a pixel of a depth camera, which looks along its -Z with +Y up.
// The depth is on the unit of the panels' quads, as units are few. It is metres, or the two bytes of millimetres.
uniform sampler2D quads;
uniform sampler2D image;
uniform vec4 lens;         // fx, fy, cx, cy
uniform vec4 rows[3];      // of the entity's matrix
uniform vec4 tint;
uniform bool in_millimetres;
uniform bool colored;
uniform float size;        // of a point, or 0 for that of its pixel

centroid out vec4 color;
flat out vec4 surface;
out float width;

float depth_at(ivec2 pixel) {
    vec2 texel = texelFetch(quads, clamp(pixel, ivec2(0), textureSize(quads, 0) - 1), 0).rg;
    return in_millimetres ? dot(round(texel * 255.0), vec2(0.001, 0.256)) : texel.r;
}

vec3 point_at(ivec2 pixel, float depth) {
    vec4 local = vec4((vec2(pixel) - lens.zw) / lens.xy * vec2(depth, -depth), -depth, 1.0);
    return vec3(dot(rows[0], local), dot(rows[1], local), dot(rows[2], local));
}

// To the neighbour on the side where the depth changes less, so that edges and holes do not tilt it.
vec3 slope(ivec2 pixel, ivec2 way, float depth) {
    float ahead = depth_at(pixel + way), behind = depth_at(pixel - way);
    bool forward = abs(ahead - depth) < abs(behind - depth);
    return point_at(forward ? pixel + way : pixel - way, forward ? ahead : behind) - point_at(pixel, depth);
}

void main() {
    ivec2 count = textureSize(quads, 0), pixel = ivec2(gl_VertexID % count.x, gl_VertexID / count.x);
    float depth = depth_at(pixel);
    vec3 point = point_at(pixel, depth);
    gl_Position = depth <= 0.0 || is_cut(point) ? vec4(2.0, 2.0, 2.0, 1.0) : view_projection * vec4(point, 1.0);
    color = vec4(tint.rgb, 1.0);
    if (colored) {
        color.rgb *= textureLod(image, (vec2(pixel) + 0.5) / vec2(count), 0.0).rgb;
    } else {
        vec3 normal = cross(normalize(slope(pixel, ivec2(2, 0), depth)), normalize(slope(pixel, ivec2(0, 2), depth)));
        color.rgb *= 0.15 + 0.7 * abs(dot(normal, normalize(point - eye.xyz)));
    }
    surface = vec4(1.0, 0.0, 1.0, 0.0);
    // Discs of one and a half pixels leave no gaps.
    float across = (size > 0.0 ? size : 1.5 * depth / min(lens.x, lens.y)) * length(vec3(rows[0].x, rows[1].x, rows[2].x));
    width = gl_PointSize = max(across * screen.z / eye.w / max(gl_Position.w, 1e-6), SMALLEST_POINT);
}
