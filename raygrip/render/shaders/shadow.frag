centroid in vec4 color;
in vec3 texture_place;
in vec3 from_eye;

void main() {
#ifdef DETAILED
    cut_out(color * texture_color(texture_place));
#endif
    CUT_AWAY(from_eye + eye.xyz);
}
