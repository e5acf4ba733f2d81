// Prepended to every shader. Colours are linear; the framebuffer encodes them.

layout(std140) uniform Frame {
    mat4 view_projection;
    mat4 to_direction;  // from clip space to a direction from the eye
    vec4 eye;           // w: the angle of one pixel
    vec4 screen;        // its size in pixels, and the eye's units to a metre of the world
    mat4 to_shadow;
    vec4 sun;           // w: 1 if it casts shadows
    vec4 sky;
    vec4 horizon;
    vec4 ground;        // w: 1 if it has a grid
};

// A table is a texture 2048 texels wide, read as one long row.
#define FETCH(table, index) texelFetch(table, ivec2((index) & 2047, (index) >> 11), 0)

uniform sampler2D instances;      // five texels each: three matrix rows, colour, surface
uniform isampler2D order;         // the instances to draw
uniform int first;
uniform int parts;                // of the geometry and its material
uniform sampler2DShadow shadow_map;

const int HAS_NORMALS = 2, HAS_COLORS = 4, HAS_UVS = 8, HAS_TEXTURE = 256;
const float SMALLEST_POINT = 2.0, THINNEST_LINE = 1.2;  // in pixels
const float SHADOW_TEXEL = 0.005;
const float GLYPH = 1.0, IMAGE = 2.0, LINE = 3.0;  // the kinds of a panel's quads, beside boxes

vec3 surroundings(vec3 direction) {
    vec3 above = mix(horizon.rgb, sky.rgb, 1.0 - exp(-4.0 * max(direction.y, 0.0)));
    return mix(above, ground.rgb, smoothstep(0.0, 0.25, -direction.y));
}

float sunlight(vec3 position, vec3 normal) {
    vec3 place = (to_shadow * vec4(position + normal * 2.5 * SHADOW_TEXEL / screen.z, 1.0)).xyz;
    float strength = sun.w * (1.0 - smoothstep(0.85, 1.0, max(max(abs(place.x), abs(place.y)), abs(place.z))));
    if (strength <= 0.0) return 1.0;
    vec2 texel = 1.0 / vec2(textureSize(shadow_map, 0));
    float lit = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            lit += textureLod(shadow_map, place * 0.5 + 0.5 + vec3(vec2(x, y) * texel, 0.0), 0.0);
    return mix(1.0, lit / 9.0, strength);
}
