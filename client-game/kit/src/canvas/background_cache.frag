#version 100
// A band of the cached background, pixel for pixel.
precision highp float;

varying vec2 uv;      // from the band's middle
varying vec4 colour;  // the tint
varying vec4 params;  // one over the band's size
varying float extra;

uniform sampler2D Texture;

void main() {
    gl_FragColor = vec4(texture2D(Texture, uv * params.xy + 0.5).rgb * colour.rgb, 1.0);
}
