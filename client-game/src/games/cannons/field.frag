#version 100
// The field: a red half and a blue one, a band of diagonal stripes between them, and the walls of sand.
precision highp float;

varying vec2 uv;      // from the middle of the board
varying vec4 colour;  // the flash of a blast
varying vec4 form;    // the board's size, and the number of sand samples across and down, or 0
varying float extra;  // pixels per unit

uniform sampler2D Texture;  // the rise above a wall's foot in red and green; the slope in blue and alpha

const vec3 RED = vec3(1.0, 0.24, 0.33);
const vec3 BLUE = vec3(0.21, 0.64, 1.0);
const float BAND = 26.0;
const float STRIPE = 30.0;

// 1 where the distance is positive, with an edge one pixel wide.
float beyond(float distance) {
    return clamp(distance * extra + 0.5, 0.0, 1.0);
}

// Rise and slope. A GPU would blend the rise's two bytes apart, so samples are blended here.
vec3 sand_at(vec2 index) {
    vec4 bytes = floor(texture2D(Texture, (index + 0.5) / form.zw) * 255.0 + 0.5);
    return vec3((bytes.r * 256.0 + bytes.g - 32768.0) / 32.0, (bytes.ba - 128.0) / 64.0);
}

void main() {
    vec2 to_wall = form.xy / 2.0 - abs(uv);
    vec2 share = abs(uv) / form.xy * 2.0;
    float stripe = beyond((abs(fract((uv.x + uv.y) / (2.0 * STRIPE)) - 0.5) - 0.25) * 1.414 * STRIPE);
    vec3 side = mix(RED, BLUE, step(0.0, uv.x));
    float aside = abs(uv.x) - BAND;
    float wall = min(to_wall.x, to_wall.y);

    float light = (0.05 + 0.13 * share.x * share.x) * (1.0 - 0.45 * share.y * share.y) * (0.72 + 0.5 * stripe);
    light += 0.2 / (1.0 + 0.006 * aside * aside) + 0.4 / (1.0 + 0.09 * wall);
    vec3 ground = vec3(0.018, 0.02, 0.05) + side * light;
    ground = mix(ground, mix(RED, BLUE, stripe) * 0.62, beyond(-aside));
    ground = mix(ground, vec3(0.02, 0.02, 0.06), beyond(3.0 - abs(aside + 2.0)));
    ground = mix(ground, mix(side, vec3(1.0), 0.3), max(beyond(0.8 - abs(aside - 1.0)), beyond(2.5 - wall)));

    if (form.z > 0.0) {
        vec2 at = (uv / form.xy + 0.5) * (form.zw - 1.0);
        vec2 first = floor(at);
        vec3 sand = mix(
            mix(sand_at(first), sand_at(first + vec2(1.0, 0.0)), at.x - first.x),
            mix(sand_at(first + vec2(0.0, 1.0)), sand_at(first + 1.0), at.x - first.x),
            at.y - first.y
        );
        vec2 slope = sand.yz;
        float steepness = max(length(slope), 0.05);
        float inside = sand.x / steepness;
        float terrace = sand.x / 10.0;
        float contour = beyond(0.7 - abs(fract(terrace + 0.5) - 0.5) * 10.0 / steepness) * step(0.5, terrace);
        float sun = dot(slope, vec2(0.5, 0.6)) / (0.6 + steepness);
        vec3 dune = mix(vec3(0.42, 0.24, 0.24), vec3(0.95, 0.72, 0.4), clamp(terrace / 6.0, 0.0, 1.0));
        dune = mix(dune * (1.0 + 0.6 * sun), vec3(1.0, 0.86, 0.58), 0.45 * contour);
        ground *= 1.0 - 0.55 * smoothstep(-16.0, 0.0, inside);
        ground = mix(ground, dune, beyond(inside));
        ground = mix(ground, vec3(1.0, 0.86, 0.58), beyond(1.2 - abs(inside - 1.0)));
    }
    gl_FragColor = vec4(ground * (1.0 + 2.0 * colour.a) + 0.1 * colour.rgb, 1.0);
}
