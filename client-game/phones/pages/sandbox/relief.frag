#version 300 es
// The map's own colours, with sharp contours, the section's line, and layers in the block's sides.
precision highp float;

uniform sampler2D colours;
uniform vec2 size;
uniform vec4 line;      // its two ends, as shares of the table
uniform float contour;  // the interval in millimetres, or 0

in vec2 place;
in float height, wall;
out vec4 colour;

void main() {
    vec3 map = texture(colours, place).rgb;
    float steps = height / max(contour, 0.01);
    float pixels = abs(steps - round(steps)) / max(fwidth(steps), 1e-4);
    map *= 1.0 - 0.4 * clamp(1.0 - pixels, 0.0, 1.0) * step(0.01, contour) * step(0.002, fwidth(steps));

    vec2 along = (line.zw - line.xy) * size, offset = (place - line.xy) * size;
    float away = length(offset - along * clamp(dot(offset, along) / dot(along, along), 0.0, 1.0));
    map = mix(vec3(0.04, 0.07, 0.13), map, smoothstep(4.0, 5.0, away));
    map = mix(vec3(1.0), map, smoothstep(2.0, 3.0, away));

    vec3 soil = mix(vec3(0.42, 0.3, 0.2), vec3(0.33, 0.23, 0.16), smoothstep(-0.3, 0.3, sin(height / 4.0)));
    colour = vec4(wall > 0.0 ? soil : map, 1.0);
}
