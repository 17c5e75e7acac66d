#version 100
// A night sea, with the contour lines of a slow swell.
precision highp float;

varying vec2 uv;      // from the middle of the board
varying vec4 colour;
varying vec4 params;  // the board's size, and the time
varying float extra;  // pixels per unit

void main() {
    vec2 at = uv / 150.0;
    float seconds = params.z;
    vec3 phases = vec3(dot(at, vec2(0.9, 0.5)), dot(at, vec2(-0.4, 1.1)), dot(at, vec2(1.3, -1.2)));
    phases += vec3(0.23, -0.17, 0.31) * seconds;
    float from_middle = length(at);
    float level = 2.2 * from_middle + dot(sin(phases), vec3(0.8, 0.7, 0.3)) - 0.25 * seconds;
    vec3 rates = cos(phases) * vec3(0.8, 0.7, 0.3);
    vec2 rise = 2.2 * at / max(from_middle, 0.01);
    rise += vec2(dot(rates, vec3(0.9, -0.4, 1.3)), dot(rates, vec3(0.5, 1.1, -1.2)));

    float band = fract(level);
    float off_px = min(band, 1.0 - band) / max(length(rise), 0.05) * 150.0 * extra;
    float line = 1.0 - smoothstep(0.3, 0.6 + extra, off_px);
    float near = 1.0 - smoothstep(0.0, 1.35, length(uv / params.xy) * 2.0);
    vec3 sea = mix(vec3(0.015, 0.03, 0.09), vec3(0.02, 0.21, 0.33), near);
    sea += vec3(0.02, 0.13, 0.17) * band * band * (0.3 + 0.7 * near);
    sea += vec3(0.25, 0.75, 0.85) * line * (0.1 + 0.22 * near);
    gl_FragColor = vec4(sea, 1.0) * colour.a;
}
