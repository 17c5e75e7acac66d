#version 300 es
// A point of the grid, seen from above and aside. The outermost points drop to the floor.
precision highp float;

uniform highp isampler2D heights;  // in tenths of a millimetre
uniform vec2 size;                 // of the table, in millimetres
uniform float floorHeight, angle, aspect;

out vec2 place;  // as a share of the table
out float height, wall;

const float TILT = 0.62;
const float DISTANCE = 2.0;  // in diagonals of the table
const float EXAGGERATION = 1.3;

void main() {
    ivec2 cells = textureSize(heights, 0);
    ivec2 point = ivec2(gl_VertexID % (cells.x + 2), gl_VertexID / (cells.x + 2)) - 1;
    ivec2 cell = clamp(point, ivec2(0), cells - 1);
    place = (vec2(cell) + 0.5) / vec2(cells);
    wall = float(cell != point);
    height = cell == point ? float(texelFetch(heights, cell, 0).r) / 10.0 : floorHeight;

    vec3 at = vec3((place - 0.5) * size, EXAGGERATION * height) / length(size);
    at.xy = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * at.xy;
    float up = at.z * cos(TILT) - at.y * sin(TILT);
    float depth = DISTANCE - at.y * cos(TILT) - at.z * sin(TILT);
    float zoom = min(4.3, 3.6 * aspect);
    gl_Position = vec4(zoom * at.x / aspect, zoom * (up + 0.05), (depth - DISTANCE) * depth / 2.0, depth);
}
