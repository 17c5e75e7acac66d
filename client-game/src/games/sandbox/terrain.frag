#version 100
// The sand as a map: colours by height, light from the top left, and contour lines.
precision highp float;

varying vec2 uv;

uniform sampler2D Texture;  // height in red and green; slope in blue and alpha
uniform vec2 grid;
uniform vec2 size_mm;
uniform float mean_mm;
uniform float relief;       // how high this box's hills are, beside a usual one's
uniform float mm_per_pixel;
uniform float seconds;
uniform float steepest;

const float SHORE_MM = -24.0;
const float CONTOUR_MM = 10.0;
const vec3 SUN = vec3(-0.5, -0.56, 0.66);

// Height and slope. A GPU would blend the height's two bytes apart, so cells are blended here.
vec3 cell(vec2 at) {
    vec4 bytes = floor(texture2D(Texture, (at + 0.5) / grid) * 255.0 + 0.5);
    vec2 root = (bytes.ba - 128.0) / 127.0;
    return vec3((bytes.r * 256.0 + bytes.g - 32768.0) / 10.0, root * abs(root) * steepest);
}

vec3 blend(vec3 below, vec3 above, float from, float to, float height) {
    return mix(below, above, clamp((height - from) / (to - from), 0.0, 1.0));
}

vec3 land(float height) {
    vec3 colour = blend(vec3(0.95, 0.88, 0.66), vec3(0.56, 0.77, 0.38), 5.0, 14.0, height);
    colour = blend(colour, vec3(0.24, 0.58, 0.31), 14.0, 38.0, height);
    colour = blend(colour, vec3(0.72, 0.75, 0.33), 38.0, 60.0, height);
    colour = blend(colour, vec3(0.91, 0.66, 0.30), 60.0, 80.0, height);
    colour = blend(colour, vec3(0.70, 0.36, 0.24), 80.0, 102.0, height);
    colour = blend(colour, vec3(0.55, 0.43, 0.44), 102.0, 115.0, height);
    return blend(colour, vec3(0.97, 0.98, 1.0), 115.0, 124.0, height);
}

vec3 water(float depth, vec2 at_mm) {
    vec3 colour = blend(vec3(0.50, 0.87, 0.84), vec3(0.13, 0.62, 0.80), 0.0, 18.0, depth);
    colour = blend(colour, vec3(0.07, 0.33, 0.64), 18.0, 55.0, depth);
    colour = blend(colour, vec3(0.04, 0.13, 0.36), 55.0, 120.0, depth);
    // Waves run up to the shore along the contours.
    float wander = sin(at_mm.x * 0.045 + seconds * 0.7) + sin(at_mm.y * 0.053 - seconds * 0.5);
    float wave = smoothstep(0.55, 1.0, sin(depth * 1.1 + seconds * 1.6 + wander));
    return mix(colour, vec3(1.0), 0.3 * wave * max(1.0 - depth / 14.0, 0.0));
}

// 1 on a line at each multiple of the spacing, and 0 between them.
float line(float height, float spacing, float rise_per_pixel, float width_px) {
    float off_px = abs(fract(height / spacing + 0.5) - 0.5) * spacing / rise_per_pixel;
    float is_crowded = smoothstep(0.2, 0.45, rise_per_pixel / spacing);
    return (1.0 - smoothstep(width_px / 2.0 - 0.6, width_px / 2.0 + 0.6, off_px)) * (1.0 - is_crowded);
}

void main() {
    vec2 at = uv * grid - 0.5;
    vec2 first = floor(at);
    vec2 share = at - first;
    vec3 ground = mix(
        mix(cell(first), cell(first + vec2(1.0, 0.0)), share.x),
        mix(cell(first + vec2(0.0, 1.0)), cell(first + 1.0), share.x),
        share.y
    );
    float height = (ground.x - mean_mm) / relief - SHORE_MM;
    float slope = length(ground.yz);
    float rise_per_pixel = max(slope, 0.01) * mm_per_pixel / relief;
    float is_land = smoothstep(-rise_per_pixel, rise_per_pixel, height);
    vec3 colour = mix(water(max(-height, 0.0), uv * size_mm), land(height), is_land);

    float light = dot(normalize(vec3(-ground.yz, 1.0)), SUN) - SUN.z;
    vec3 shade = 1.0 + light * (light > 0.0 ? vec3(0.62, 0.54, 0.36) : vec3(0.72, 0.66, 0.46));
    colour *= mix(vec3(1.0), shade, 0.45 + 0.55 * is_land);

    // On level sand a contour would only trace the noise.
    float ink = max(
        0.3 * line(height, CONTOUR_MM, rise_per_pixel, 1.0),
        0.5 * line(height, 5.0 * CONTOUR_MM, rise_per_pixel, 1.7)
    ) * smoothstep(0.015, 0.06, slope);
    colour = mix(colour, mix(vec3(0.8, 0.95, 1.0), colour * vec3(0.3, 0.24, 0.2), is_land), ink * (0.5 + 0.5 * is_land));
    float foam = 1.0 - smoothstep(0.6, 1.9, abs(height) / rise_per_pixel);
    gl_FragColor = vec4(mix(colour, vec3(1.0), 0.85 * foam), 1.0);
}
