in vec3 direction;

out vec4 fragment;

#ifdef IMAGE_LIGHT
uniform sampler2D sky_map;

vec3 seen(vec3 ray, vec3 place, float reach) {
    vec3 light = BRIGHTNESS * textureLod(sky_map, in_panorama(ray), 0.0).rgb;
    if (ray.y < 0.0) {  // a shadow takes the sun's share of the floor's light
        vec3 sunny = SUN_COLOR * max(sun.y, 0.0), up = vec3(0.0, 1.0, 0.0);
        light *= 1.0 - (1.0 - sunlight(place, up)) * sunny / (sunny + light_from(up, MATT) + 1e-6);
    }
    return IS_PHOTO ? light : compress(light);
}
#else
// Lines that keep their width in the world, and fade to their mean where they get finer than pixels.
float grid(vec2 place, float spacing, float width) {
    vec2 cells = place / spacing;
    vec2 blur = max(fwidth(cells), 1e-6);
    float share = width / spacing;
    vec2 drawn = max(vec2(share), blur);
    vec2 lines = clamp((0.5 * drawn - abs(fract(cells + 0.5) - 0.5)) / blur + 0.5, 0.0, 1.0) * share / drawn;
    lines = mix(lines, vec2(share), smoothstep(0.15, 0.5, blur));
    return max(lines.x, lines.y);
}

vec3 seen(vec3 ray, vec3 place, float reach) {
    float lines = ground.w * max(0.75 * grid(place.xz, 1.0, 0.012), 0.3 * grid(place.xz, 0.25, 0.005));

    vec3 light = surroundings(vec3(0.0, max(ray.y, 0.0), 0.0));
    light += vec3(1.0, 0.85, 0.6) * 0.5 * pow(max(dot(ray, sun.xyz), 0.0), 200.0);
    if (ray.y < 0.0) {
        vec3 lit = mix(ground.rgb, horizon.rgb, lines) * mix(0.5, 1.0, sunlight(place, vec3(0.0, 1.0, 0.0)));
        light = mix(horizon.rgb, lit, exp(-0.02 * reach * screen.z));
    }
    return light;
}
#endif

void main() {
    vec3 ray = normalize(direction);
    float reach = max(eye.y, 0.01) / max(-ray.y, 1e-4);
    vec3 light = seen(ray, vec3(eye.x + ray.x * reach, 0.0, eye.z + ray.z * reach), reach);
    // Half a step of noise hides the bands that eight bits leave in a slow gradient.
    float noise = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.06711, 0.005837)))) - 0.5;
    fragment = vec4(light + noise * sqrt(light) / 140.0, 1.0);
}
