#version 100
// The shadow of a disc, which widens and softens away from the sun.
precision highp float;

varying vec2 uv;      // from the sun: x toward the disc, and y across
varying vec4 colour;  // the sun's channel
varying vec4 form;    // the disc's distance and radius, and how fast the edge softens
varying float extra;

void main() {
    float behind = uv.x - form.x;
    float reach = form.y * uv.x / form.x;
    float soft = 2.0 + behind * form.z;
    gl_FragColor = colour * (1.0 - smoothstep(reach - soft, reach + soft, abs(uv.y)));
}
