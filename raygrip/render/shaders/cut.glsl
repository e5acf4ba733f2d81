// Prepended to every shader. Only programs with CUT have planes, so the others keep early depth tests.

#ifdef CUT
layout(std140) uniform Cuts {
    vec4 plane_count;
    vec4 planes[32];  // an outward normal and an offset
};

bool is_cut(vec3 point) {
    for (int i = 0; i < int(plane_count.x); i++)
        if (dot(planes[i], vec4(point, 1.0)) > 0.0) return true;
    return false;
}
#define CUT_AWAY(point) if (is_cut(point)) discard
#else
#define is_cut(point) false
#define CUT_AWAY(point)
#endif
