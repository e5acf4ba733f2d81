in vec3 from_eye;
centroid in vec3 smooth_normal;
centroid in vec4 color;
in vec3 texture_place;
flat in vec4 surface;  // roughness, metallic, unlit, highlight

out vec4 fragment;

const vec3 GLOW = vec3(0.55, 0.75, 1.0);

#ifndef IMAGE_LIGHT
// The backdrop is so even that metal would look like paint in it. So metal sees a dark floor under a sharp
// horizon, and three bright banks of cloud, one of them about the sun.
vec3 seen_by_metal(vec3 way, float blur) {
    float along = dot(way.xz, sun.xz) / max(length(way.xz) * length(sun.xz), 1e-6);
    float waves = (4.0 * along * along - 3.0) * along * dot(way.xz, way.xz);
    float banks = smoothstep(0.3 - 3.0 * blur, 0.6 + blur, waves);
    float cloud = dot(horizon.rgb, vec3(0.3, 0.6, 0.1));
    vec3 above = mix(0.03 + 0.45 * mix(surroundings(abs(way)), vec3(cloud), 0.4), vec3(0.1 + 2.4 * cloud), banks);
    vec3 below = ground.rgb * (0.25 - 0.6 * way.y) + 0.9 * cloud * banks * banks;
    return mix(below, above, smoothstep(-blur, blur, way.y));
}
#endif

vec3 shade(vec3 diffuse, vec3 reflectance, float roughness, float metal, float exposed, vec3 normal, vec3 view) {
    roughness = max(roughness, 0.08);
    float facing = clamp(dot(normal, view), 0.0, 1.0);  // it can round to over 1, and pow() takes no negative base
    float sunny = max(dot(normal, sun.xyz), 0.0);

    // GGX, with Kelemen's visibility term.
    vec3 halfway = (view + sun.xyz) / max(length(view + sun.xyz), 1e-6);
    float a2 = pow(roughness, 4.0);
    float lobe = pow(max(dot(normal, halfway), 0.0), 2.0) * (a2 - 1.0) + 1.0;
    float glint = a2 / (lobe * lobe) / (4.0 * pow(max(dot(sun.xyz, halfway), 0.316), 2.0));
    vec3 direct = (diffuse + reflectance * glint) * SUN_COLOR * sunny;
    if (sunny > 0.0) direct *= sunlight(from_eye + eye.xyz, normal);

    vec3 bounce = reflect(-view, normal);
    float pixel = length(fwidth(bounce));  // no reflection is sharper, or small curved mirrors would sparkle
#ifdef IMAGE_LIGHT
    vec3 ambient = light_from(normal, MATT);
    float level = max(min(5.0 * roughness - 0.4, (roughness + 0.2) / 0.3), min(3.0 * pixel, 2.0));
    vec3 mirrored = light_from(mix(bounce, normal, roughness * roughness), level);
#else
    vec3 ambient = 0.14 + mix(0.55 * ground.rgb, 0.42 * horizon.rgb + 0.2 * sky.rgb, 0.5 + 0.5 * normal.y);
    vec3 mirrored = 0.1 + surroundings(bounce);
    float shine = smoothstep(0.3, 0.9, metal), spread = roughness * roughness;
    if (shine > 0.0) mirrored = mix(mirrored, seen_by_metal(bounce, 0.02 + max(spread, 0.4 * pixel)), shine);
    mirrored = mix(mirrored, ambient, mix(roughness, spread, shine));
#endif
    vec3 fresnel = reflectance + (max(vec3(1.0 - roughness), reflectance) - reflectance) * pow(1.0 - facing, 5.0);
    return direct + (diffuse * ambient + mirrored * fresnel) * exposed;
}

#ifdef MAPPED
uniform sampler2D normal_map, roughness_map, metallic_map, occlusion_map, emissive_map, specular_map;

// The picture's axes on the surface follow from how uvs and positions change, so no tangents are needed.
vec3 in_relief(vec3 normal) {
    if (look[NORMAL_MAP].w == 0.0) return normal;
    Spot spot = spot_in(NORMAL_MAP, texture_place);
    vec3 slope = textureGrad(normal_map, spot.uv, spot.dx, spot.dy).xyz * 2.0 - 1.0;
    slope.xy *= gl_FrontFacing ? look[0].w : -look[0].w;  // a bump is a dent from behind
    vec3 dx = dFdx(from_eye), dy = dFdy(from_eye);
    float hand = sign(spot.dx.x * spot.dy.y - spot.dx.y * spot.dy.x);
    vec3 right = hand * (spot.dy.y * dx - spot.dx.y * dy), up = hand * (spot.dy.x * dx - spot.dx.x * dy);
    right -= normal * dot(normal, right);
    right /= max(length(right), 1e-30);
    vec3 across = cross(normal, right);
    return normalize(slope.x * right + slope.y * sign(dot(across, up)) * across + max(slope.z, 1e-3) * normal);
}

vec3 light_of(vec3 base, vec3 normal, vec3 view) {
    float roughness = surface.x * read_map(roughness_map, ROUGHNESS_MAP, texture_place).g;
    float metal = surface.y * read_map(metallic_map, METALLIC_MAP, texture_place).b;
    vec3 diffuse = base * (1.0 - metal), reflectance = mix(vec3(0.04), base, metal);
    if (look[1].r >= 0.0) {
        vec4 finish = read_map(specular_map, SPECULAR_MAP, texture_place);
        reflectance = look[1].rgb * finish.rgb;
        float most = max(reflectance.r, max(reflectance.g, reflectance.b));
        diffuse = base * (1.0 - most);
        roughness = 1.0 - (1.0 - roughness) * finish.a;
        metal = min(2.0 * most, 1.0);
    }
    float exposed = mix(1.0, read_map(occlusion_map, OCCLUSION_MAP, texture_place).r, look[1].w);
    vec3 emitted = look[0].rgb * read_map(emissive_map, EMISSIVE_MAP, texture_place).rgb;
    return emitted + shade(diffuse, reflectance, roughness, metal, exposed, in_relief(normal), view);
}
#else
vec3 light_of(vec3 base, vec3 normal, vec3 view) {
    return shade(base * (1.0 - surface.y), mix(vec3(0.04), base, surface.y), surface.x, surface.y, 1.0, normal, view);
}
#endif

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
    vec3 light = surface.z > 0.0 ? base.rgb : compress(light_of(base.rgb, normal, view));
    if (surface.w > 0.0) {
        float rim = pow(1.0 - clamp(dot(normal, view), 0.0, 1.0), 2.5);
        light = compress(light + base.rgb * 0.3 * surface.w + GLOW * surface.w * (0.02 + 0.7 * rim));
    }
    CUT_AWAY(from_eye + eye.xyz);
    fragment = vec4(light * base.a, base.a);
}
