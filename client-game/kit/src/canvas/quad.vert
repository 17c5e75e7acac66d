#version 100
// Hands each vertex's spare numbers to the fragment shader, which gives them their meaning.
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 bytes;
attribute vec4 numbers;

uniform vec4 axes;
uniform vec2 origin;

varying vec2 uv;
varying vec4 colour;
varying vec4 params;
varying float extra;

void main() {
    gl_Position = vec4(origin + axes.xy * position.x + axes.zw * position.y, 0.0, 1.0);
    uv = texcoord;
    colour = bytes / 255.0;
    params = numbers;
    extra = position.z;
}
