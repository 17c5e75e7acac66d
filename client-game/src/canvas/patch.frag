#version 100
// A rounded rectangle, filled or outlined, by the distance to its edge.
precision highp float;

varying vec2 uv;      // pixels from the centre
varying vec4 colour;
varying vec4 form;    // half the width, half the height, the corners' radius, the edge's softness
varying float extra;  // the width of the outline, or 0 to fill

void main() {
    vec2 beyond = abs(uv) - form.xy + form.z;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - form.z;
    if (extra > 0.0) {
        outside = abs(outside) - extra / 2.0;
    }
    gl_FragColor = vec4(colour.rgb, 1.0) * colour.a * (1.0 - smoothstep(-0.5, 0.5, outside / form.w));
}
