// Prepended to every fragment shader.

uniform sampler2D image;
uniform float alpha_cutoff;  // below 0 where there is none

const float PI = 3.14159265;

// A place in a picture, and the steps to the next pixels on the screen.
struct Spot { vec2 uv, dx, dy; };

Spot on_globe(vec3 place) {
    vec2 uv = vec2(0.5 + atan(place.x, place.z) / (2.0 * PI), atan(length(place.xz), place.y) / PI);
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    return Spot(uv, dx - round(dx), dy - round(dy));  // or the seam would take the coarsest level
}

#ifdef MAPPED
in vec2 second_uv;

// The emissive light and the normals' scale; the specular colour or -1, and the occlusion's strength. Then for
// each map the two rows of its transform, which end in whether it is there and whether it takes the second uvs.
uniform vec4 look[16];
const int TEXTURE = 2, NORMAL_MAP = 4, ROUGHNESS_MAP = 6, METALLIC_MAP = 8, OCCLUSION_MAP = 10;
const int EMISSIVE_MAP = 12, SPECULAR_MAP = 14;

Spot spot_in(int map, vec3 place) {
    vec2 uv = look[map + 1].w > 0.0 ? second_uv : place.xy;
    Spot spot = Spot(uv, dFdx(uv), dFdy(uv));
    if ((parts & HAS_UVS) == 0) spot = on_globe(place);
    mat2 rows = mat2(look[map].xy, look[map + 1].xy);
    return Spot(spot.uv * rows + vec2(look[map].z, look[map + 1].z), spot.dx * rows, spot.dy * rows);
}

vec4 read_map(sampler2D picture, int map, vec3 place) {
    if (look[map].w == 0.0) return vec4(1.0);
    Spot spot = spot_in(map, place);
    return textureGrad(picture, spot.uv, spot.dx, spot.dy);
}

vec4 texture_color(vec3 place) { return read_map(image, TEXTURE, place); }
#else
vec4 texture_color(vec3 place) {
    if ((parts & HAS_TEXTURE) == 0) return vec4(1.0);
    if ((parts & HAS_UVS) != 0) return texture(image, place.xy);
    Spot spot = on_globe(place);
    return textureGrad(image, spot.uv, spot.dx, spot.dy);
}
#endif

#ifdef IMAGE_LIGHT
// An image leaves the frame's three colours free for these.
#define SUN_COLOR sky.rgb
#define BRIGHTNESS horizon.x
#define TURNS horizon.y
#define IS_PHOTO (horizon.z > 0.0)

uniform sampler2D light_map;  // its levels are for the roughnesses in panorama.py
const float MATT = 4.0;       // the last of them

vec2 in_panorama(vec3 way) {
    return vec2(0.5 + TURNS + atan(way.x, 1e-20 - way.z) / (2.0 * PI), atan(length(way.xz), way.y) / PI);
}

vec3 light_from(vec3 way, float level) { return BRIGHTNESS * textureLod(light_map, in_panorama(way), level).rgb; }
#else
const vec3 SUN_COLOR = vec3(0.86, 0.80, 0.70);
#endif

// Leaves ordinary colours alone, and rolls bright ones off towards white without clipping.
vec3 compress(vec3 light) {
    float peak = max(light.r, max(light.g, light.b));
    if (peak <= 0.8) return light;
    float target = 1.0 - 0.04 / (peak - 0.6);
    return mix(light * target / peak, vec3(target), 1.0 - 1.0 / (0.2 * (peak - target) + 1.0));
}

vec4 cut_out(vec4 light) {
    if (light.a < alpha_cutoff) discard;
    return vec4(light.rgb, alpha_cutoff < 0.0 ? light.a : 1.0);
}
