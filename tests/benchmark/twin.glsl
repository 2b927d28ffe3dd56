// The same field as twin.slang.

#define TURN .35
#define SHRINK 1.45
#define BLEND .08
const vec3 SHIFT = vec3(.55, .3, .25);

mat2 turn(float a) { return mat2(cos(a), sin(a), -sin(a), cos(a)); }

float box(vec3 p, vec3 size)
{
    vec3 d = abs(p) - size;
    return length(max(d, 0.)) + min(max(d.x, max(d.y, d.z)), 0.);
}

float blend(float a, float b)
{
    float h = clamp(.5 + .5 * (b - a) / BLEND, 0., 1.);
    return mix(b, a, h) - BLEND * h * (1. - h);
}

float map(vec3 p)
{
    float d = p.y + 1.2, scale = 1.;
    for (int i = 0; i < 5; i++)
    {
        d = blend(d, box(p, vec3(.3)) / scale - .01);
        p = (abs(p) - SHIFT) * SHRINK;
        p.xz *= turn(TURN);
        scale *= SHRINK;
    }
    return d;
}

void mainImage(out vec4 color, vec2 at)
{
    vec3 p = vec3(0, 0, 5), way = normalize(vec3((2. * at - iResolution.xy) / iResolution.y, -3));
    for (int i = 0; i < 99; i++)
        p += way * map(p);
    color = vec4(p, 1);
}
