centroid in vec4 line_color;
in vec2 deep_place;
flat in vec3 shape;
#ifdef CUT
in vec3 position;
#endif

out vec4 fragment;

void main() {
    vec2 place = deep_place * gl_FragCoord.w;  // which undoes the perspective, as WebGL has no `noperspective`
    float beyond = max(-place.x, place.x - shape.x);
    if (beyond > 0.0 && length(vec2(beyond, place.y)) > 0.5 + (place.x < 0.0 ? shape.y : shape.z)) discard;
    CUT_AWAY(position);
    vec4 light = cut_out(line_color);
    fragment = vec4(light.rgb * light.a, light.a);
}
