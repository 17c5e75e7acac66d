#version 100
// A texture, tinted by the vertex's colour.
precision highp float;

varying vec2 uv;
varying vec4 colour;

uniform sampler2D Texture;

void main() {
    gl_FragColor = texture2D(Texture, uv) * colour;
}
