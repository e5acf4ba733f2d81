in vec3 from_eye;
centroid in vec3 smooth_normal;
centroid in vec4 color;
in vec3 texture_place;
flat in vec4 surface;  // roughness, metallic, unlit, highlight

out vec4 fragment;

const vec3 SUN_COLOR = vec3(0.86, 0.80, 0.70);
const vec3 GLOW = vec3(0.55, 0.75, 1.0);

// Leaves ordinary colours alone, and rolls bright ones off towards white without clipping.
vec3 compress(vec3 light) {
    float peak = max(light.r, max(light.g, light.b));
    if (peak <= 0.8) return light;
    float target = 1.0 - 0.04 / (peak - 0.6);
    return mix(light * target / peak, vec3(target), 1.0 - 1.0 / (0.2 * (peak - target) + 1.0));
}

vec3 shade(vec3 base, vec3 normal, vec3 view) {
    float roughness = max(surface.x, 0.08);
    vec3 diffuse = base * (1.0 - surface.y);
    vec3 reflectance = mix(vec3(0.04), base, surface.y);
    float facing = clamp(dot(normal, view), 0.0, 1.0);  // it can round to over 1, and pow() takes no negative base
    float sunny = max(dot(normal, sun.xyz), 0.0);

    // GGX, with Kelemen's visibility term.
    vec3 halfway = (view + sun.xyz) / max(length(view + sun.xyz), 1e-6);
    float a2 = pow(roughness, 4.0);
    float lobe = pow(max(dot(normal, halfway), 0.0), 2.0) * (a2 - 1.0) + 1.0;
    float glint = a2 / (lobe * lobe) / (4.0 * pow(max(dot(sun.xyz, halfway), 0.316), 2.0));
    vec3 direct = (diffuse + reflectance * glint) * SUN_COLOR * sunny;
    if (sunny > 0.0) direct *= sunlight(from_eye + eye.xyz, normal);

    vec3 ambient = 0.14 + mix(0.55 * ground.rgb, 0.42 * horizon.rgb + 0.2 * sky.rgb, 0.5 + 0.5 * normal.y);
    vec3 mirrored = mix(0.1 + surroundings(reflect(-view, normal)), ambient, roughness);
    vec3 fresnel = reflectance + (max(vec3(1.0 - roughness), reflectance) - reflectance) * pow(1.0 - facing, 5.0);
    return compress(direct + diffuse * ambient + mirrored * fresnel);
}

void main() {
    vec3 view = -normalize(from_eye);
    vec3 flat_normal = cross(normalize(dFdx(from_eye)), normalize(dFdy(from_eye)));
    flat_normal = faceforward(flat_normal, from_eye, flat_normal);  // a mirrored eye would see its back
    vec3 normal = normalize(
        dot(smooth_normal, smooth_normal) < 1e-6 ? flat_normal : gl_FrontFacing ? smooth_normal : -smooth_normal);
#ifdef DETAILED
    vec4 base = cut_out(color * texture_color(texture_place));
#else
    vec4 base = color;
#endif
    vec3 light = surface.z > 0.0 ? base.rgb : shade(base.rgb, normal, view);
    if (surface.w > 0.0) {
        float rim = pow(1.0 - clamp(dot(normal, view), 0.0, 1.0), 2.5);
        light = compress(light + base.rgb * 0.3 * surface.w + GLOW * surface.w * (0.02 + 0.7 * rim));
    }
    fragment = vec4(light * base.a, base.a);
}
