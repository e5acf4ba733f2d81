centroid in vec4 color;
in vec3 texture_place;

void main() {
#ifdef DETAILED
    cut_out(color * texture_color(texture_place));
#endif
}
