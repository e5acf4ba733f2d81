layout(location = 0) in vec2 corner;  // on the plane one metre before the eye

uniform vec4 tangents;  // left, right, up, down
uniform float depth;

void main() {
    gl_Position = vec4(2.0 * (corner - tangents.xw) / (tangents.yz - tangents.xw) - 1.0, depth, 1.0);
}
