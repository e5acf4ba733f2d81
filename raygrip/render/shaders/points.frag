centroid in vec4 color;
flat in vec4 surface;
in float width;  // in pixels

out vec4 fragment;

// Lit from the viewer's top left, and mildly, so that shapes show and colours stay true to their data.
void main() {
    vec2 place = (gl_PointCoord * 2.0 - 1.0) * smoothstep(SMALLEST_POINT, 2.0 * SMALLEST_POINT, width);
    float height = 1.0 - dot(place, place);
    if (height < 0.0) discard;
    float facing = dot(vec3(place, sqrt(height)), vec3(-0.25, -0.35, 0.9));
    vec4 light = cut_out(color);
    light.rgb *= (surface.z > 0.0 ? 1.0 : 0.4 + 0.6 * clamp(facing / 0.9, 0.0, 1.0)) * (1.0 + 0.3 * surface.w);
    fragment = vec4(light.rgb * light.a, light.a);
}
