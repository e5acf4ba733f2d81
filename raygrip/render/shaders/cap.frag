// The inside of a solid that is seen through a cut. It is painted as the face that the cut would leave.
in vec3 from_eye;
centroid in vec4 color;

out vec4 fragment;

void main() {
    float entrance = 0.0;  // the share of the way at which the line of sight has passed the last plane
    vec3 normal = vec3(0.0, 0.0, 1.0);
    for (int i = 0; i < int(plane_count.x); i++) {
        float over = dot(planes[i], vec4(eye.xyz, 1.0)), share = over / max(-dot(planes[i].xyz, from_eye), 1e-20);
        if (share > entrance) {
            entrance = share;
            normal = planes[i].xyz;
        }
    }
    // Both eyes see the hatching on the plane, which makes the face look flat.
    vec3 across = normalize(cross(normal, abs(normal.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0)));
    float stripe = dot(eye.xyz + from_eye * entrance, across + cross(normal, across)) * screen.z / 0.015;
    float blur = max(fwidth(stripe), 1e-6);
    float line = mix(clamp((0.1 - abs(fract(stripe) - 0.5)) / blur + 0.5, 0.0, 1.0), 0.2, smoothstep(0.2, 0.5, blur));
    vec3 base = color.rgb;
    if ((parts & HAS_TEXTURE) != 0) base *= textureLod(image, vec2(0.5), 16.0).rgb;
    if (entrance <= 0.0) discard;
    CUT_AWAY(from_eye + eye.xyz);
    fragment = vec4(base * (0.55 + 0.3 * max(dot(normal, sun.xyz), 0.0)) * (1.0 - 0.4 * line), 1.0);
}
