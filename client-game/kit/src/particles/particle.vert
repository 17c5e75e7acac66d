#version 100
// Moves, grows and fades a particle by its age.
attribute vec2 corner;
attribute vec4 start;   // position and velocity
attribute vec3 life;    // when it was born, how long it lives, and its radius
attribute vec4 birth_colour;

uniform vec4 axes;      // with origin: from the game's space to the screen's
uniform vec2 origin;
uniform float now;
uniform float drag;
uniform float growth;
uniform float blur_s;
uniform float heat;
uniform float hollow;

varying vec2 uv;
varying vec4 colour;
varying float hole;

void main() {
    float age = now - life.x;
    float spent = clamp(age / life.y, 0.0, 1.0);
    float left = 1.0 - spent;
    float slowed = exp(-drag * age);
    vec2 velocity = start.zw * slowed;
    vec2 centre = start.xy + start.zw * (1.0 - slowed) / drag;

    // The dead have no area, and so cost no pixels.
    float radius = life.z * mix(growth, 1.0, left * left * left) * step(age, life.y);
    float speed = length(velocity);
    vec2 along = speed > 0.001 ? velocity / speed : vec2(1.0, 0.0);
    float reach = radius + speed * blur_s * sign(radius);
    vec2 at = centre + along * (corner.x * reach - reach + radius) + vec2(-along.y, along.x) * corner.y * radius;
    gl_Position = vec4(origin + axes.xy * at.x + axes.zw * at.y, 0.0, 1.0);

    // What is hot starts pale, and reddens as it cools.
    colour = birth_colour / 255.0;
    colour.gb += heat * 0.15 * colour.r * pow(left, 6.0);
    colour.gb *= mix(1.0, 0.25 + 0.75 * left, heat);
    colour *= smoothstep(0.0, 0.7, left);
    uv = corner;
    hole = hollow;
}
