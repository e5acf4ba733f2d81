// Prepended to every fragment shader.

uniform sampler2D image;
uniform float alpha_cutoff;  // below 0 where there is none

vec4 texture_color(vec3 place) {
    if ((parts & HAS_TEXTURE) == 0) return vec4(1.0);
    if ((parts & HAS_UVS) != 0) return texture(image, place.xy);
    const float PI = 3.14159265;
    vec2 uv = vec2(0.5 + atan(place.x, place.z) / (2.0 * PI), atan(length(place.xz), place.y) / PI);
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    return textureGrad(image, uv, dx - round(dx), dy - round(dy));  // or the seam would take the coarsest level
}

vec4 cut_out(vec4 light) {
    if (light.a < alpha_cutoff) discard;
    return vec4(light.rgb, alpha_cutoff < 0.0 ? light.a : 1.0);
}
