#version 100
// All that the canvas draws, in one shader so that it is one call.
precision highp float;

varying vec2 uv;
varying vec4 colour;
varying vec4 form;
varying float extra;

uniform sampler2D Texture;

// uv is in pixels from the centre. form is half the width, half the height, the corners' radius and the softness.
float rounded(float line) {
    vec2 beyond = abs(uv) - form.xy + form.z;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - form.z;
    if (line > 0.0) {
        outside = abs(outside) - line / 2.0;
    }
    return 1.0 - smoothstep(-0.5, 0.5, outside / form.w);
}

// uv has a length of 1 at the rim.
float glow() {
    float within = max(1.0 - dot(uv, uv), 0.0);
    return within * within * within;
}

// uv is in the atlas. form.x is how many pixels the atlas's whole range of distances spans.
float glyph() {
    return clamp((texture2D(Texture, uv).a - 0.5) * form.x + 0.5, 0.0, 1.0);
}

void main() {
    float cover;
    if (extra > -0.5) {
        cover = rounded(extra);
    } else if (extra > -1.5) {
        cover = glow();
    } else {
        cover = glyph();
    }
    gl_FragColor = colour * cover;
}
