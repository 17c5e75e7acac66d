#version 100
// A point of the sand, where the projector has to draw to light it.
attribute vec3 position;  // x, y and height, in millimetres
attribute vec2 texcoord;

uniform mat4 ClipFromTable;

varying vec2 uv;

void main() {
    gl_Position = ClipFromTable * vec4(position, 1.0);
    uv = texcoord;
}
