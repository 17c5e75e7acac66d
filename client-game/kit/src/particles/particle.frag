#version 100
// A soft blob, or the ring of a blast.
precision mediump float;

varying vec2 uv;
varying vec4 colour;
varying float hole;

void main() {
    float out_squared = dot(uv, uv);
    float within = max(1.0 - out_squared, 0.0);
    float out_8 = out_squared * out_squared * out_squared * out_squared;
    gl_FragColor = colour * mix(within * within, out_8 * min(within * 14.0, 1.6), hole);
}
