#version 100
// Primitives, lines and glows, in one shader so that they are one draw call.
precision highp float;

varying vec2 uv;
varying vec4 colour;
varying vec4 params;
varying float extra;

// uv is in pixels from the centre. params is half the width, half the height, the corners' radius and the softness.
float rounded(float line) {
    vec2 beyond = abs(uv) - params.xy + params.z;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - params.z;
    if (line > 0.0) {
        outside = abs(outside) - line / 2.0;
    }
    return 1.0 - smoothstep(-0.5, 0.5, outside / params.w);
}

// uv has a length of 1 at the rim.
float glow() {
    float within = max(1.0 - dot(uv, uv), 0.0);
    return within * within * within;
}

void main() {
    gl_FragColor = colour * (extra > -0.5 ? rounded(extra) : glow());
}
