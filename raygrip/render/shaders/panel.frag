in vec2 place;
in vec2 pixel;
flat in vec2 half_size;
flat in vec4 color;
flat in vec4 detail;
flat in vec4 shape;
flat in vec4 clip;
flat in ivec2 rounding;
in float facing;

uniform sampler2D quads;
uniform sampler2D atlas;
uniform float spread;  // of the atlas's distance fields, in texels
uniform bool depth_only;

out vec4 fragment;

vec4 premultiplied(vec4 straight) { return vec4(straight.rgb * straight.a, straight.a); }

// How far a point is outside a rounded box around the origin, and how much that changes in a screen pixel.
vec2 beyond(vec2 at, vec2 reach, float radius, vec2 dx, vec2 dy) {
    vec2 corner = abs(at) - reach + radius;
    float outside = length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - radius;
    vec2 outward = min(corner.x, corner.y) > 0.0 ? normalize(corner) : corner.x > corner.y ? vec2(1, 0) : vec2(0, 1);
    outward *= step(0.0, at) * 2.0 - 1.0;
    return vec2(outside, max(length(vec2(dot(outward, dx), dot(outward, dy))), 1e-6));
}

float unclipped(vec2 dx, vec2 dy) {
    vec2 within = clamp(0.5 + min(pixel - clip.xy, clip.zw - pixel) / max(abs(dx) + abs(dy), 1e-6), 0.0, 1.0);
    float cover = within.x * within.y;
    for (int texel = rounding.y; texel > 0;) {
        vec4 rect = FETCH(quads, rounding.x + texel), more = FETCH(quads, rounding.x + texel + 1);
        vec2 edge = beyond(pixel - rect.xy - 0.5 * rect.zw, 0.5 * rect.zw, more.x, dx, dy);
        cover = min(cover, clamp(0.5 - edge.x / edge.y, 0.0, 1.0));
        texel = int(more.y);
    }
    return cover;
}

vec4 box(vec4 fill, vec2 dx, vec2 dy) {
    vec2 edge = beyond(place, half_size, shape.x, dx, dy);
    float outside = edge.x, soft = edge.y;
    float cover = shape.z > 0.0 ? 1.0 - smoothstep(-shape.z - soft, shape.z + soft, outside)
                                : clamp(0.5 - outside / soft, 0.0, 1.0);
    float border = shape.y > 0.0 ? cover - clamp(0.5 - (outside + shape.y) / soft, 0.0, 1.0) : 0.0;
    return premultiplied(fill) * (cover - border * detail.a) + premultiplied(detail) * border;
}

// Four samples on a turned grid keep small and slanted text from shimmering.
vec4 glyph(vec2 dx, vec2 dy) {
    vec2 scale = detail.zw / (2.0 * half_size);
    float edge = min(0.75 * sqrt(length(dx * scale) * length(dy * scale)), 1.8 * spread);
    vec2 offset = vec2(0.11, 0.33);
    float cover = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 texel = clamp((place + half_size + offset.x * dx + offset.y * dy) * scale, vec2(0.5), detail.zw - 0.5);
        float inside = (textureLod(atlas, (detail.xy + texel) / vec2(textureSize(atlas, 0)), 0.0).r - 0.5) * 2.0 * spread;
        cover += 0.25 * clamp(0.5 + (inside + shape.x) / max(edge, 1e-4), 0.0, 1.0);
        offset = vec2(-offset.y, offset.x);
    }
    // Blending in linear light would make light text look fat and dark text thin.
    return premultiplied(color) * pow(cover, mix(0.7, 1.4, dot(color.rgb, vec3(0.25, 0.65, 0.1))));
}

void main() {
    vec2 dx = dFdx(place), dy = dFdy(place);
    float cover = unclipped(dFdx(pixel), dFdy(pixel)) * step(0.0, facing);
    vec4 fill = color;
    if (shape.w == IMAGE) {
        vec2 size = 2.0 * half_size;
        // Beside an edge-on facet, places lie so far apart that Mesa's software filter would take minutes.
        fill *= textureGrad(image, clamp(place / size, -1.0, 1.0) + 0.5, dx / size, dy / size);
    }
    fragment = (shape.w == GLYPH ? glyph(dx, dy) : box(fill, dx, dy)) * cover;
    if (fragment.a < (depth_only ? 0.999 : 0.001)) discard;
}
