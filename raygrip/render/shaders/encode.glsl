// Appended to a fragment shader whose framebuffer does not encode sRGB, as WebXR's does not.
// That also blends encoded values. So the result is chosen to blend as light would, over dark and over bright.
#undef main

vec3 encoded(vec3 light) {
    light = clamp(light, 0.0, 1.0);
    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

void main() {
    in_linear_light();
    float rest = 1.0 - fragment.a;
    if (rest <= 0.0) {
        fragment.rgb = encoded(fragment.rgb);
        return;
    }
    const vec2 BEHIND = vec2(0.0196, 0.448), AS_ENCODED = vec2(0.15, 0.7);
    vec3 dark = encoded(fragment.rgb + rest * BEHIND.x), bright = encoded(fragment.rgb + rest * BEHIND.y);
    rest = dot(bright - dark, vec3(1.0 / 3.0)) / (AS_ENCODED.y - AS_ENCODED.x);
    fragment = vec4(max(0.5 * (dark + bright - rest * (AS_ENCODED.x + AS_ENCODED.y)), 0.0), 1.0 - rest);
}
