in vec2 place;
in vec2 pixel;
flat in vec2 half_size;
flat in vec4 color;
flat in vec4 detail;
flat in vec4 shape;
flat in vec4 clip;

uniform sampler2D atlas;
uniform float spread;  // of the atlas's distance fields, in texels
uniform bool depth_only;

out vec4 fragment;

vec4 premultiplied(vec4 straight) { return vec4(straight.rgb * straight.a, straight.a); }

vec4 box(vec4 fill, vec2 dx, vec2 dy) {
    vec2 corner = abs(place) - half_size + shape.x;
    float outside = length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - shape.x;
    vec2 outward = min(corner.x, corner.y) > 0.0 ? normalize(corner) : corner.x > corner.y ? vec2(1, 0) : vec2(0, 1);
    outward *= step(0.0, place) * 2.0 - 1.0;
    float soft = max(length(vec2(dot(outward, dx), dot(outward, dy))), 1e-6);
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
    vec2 unclipped = clamp(0.5 + min(pixel - clip.xy, clip.zw - pixel) / max(fwidth(pixel), 1e-6), 0.0, 1.0);
    vec4 fill = color;
    if (shape.w == IMAGE) {
        vec2 size = 2.0 * half_size;
        fill *= textureGrad(image, place / size + 0.5, dx / size, dy / size);
    }
    fragment = (shape.w == GLYPH ? glyph(dx, dy) : box(fill, dx, dy)) * unclipped.x * unclipped.y;
    if (fragment.a < (depth_only ? 0.999 : 0.001)) discard;
}
