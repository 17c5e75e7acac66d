#version 100
// A glyph, from its distance field. It is apart from primitive.frag because a software renderer runs every branch.
precision highp float;

varying vec2 uv;      // in the atlas
varying vec4 colour;
varying vec4 params;
varying float extra;  // how many pixels the atlas's whole range of distances spans

uniform sampler2D Texture;

void main() {
    gl_FragColor = colour * clamp((texture2D(Texture, uv).a - 0.5) * extra + 0.5, 0.0, 1.0);
}
