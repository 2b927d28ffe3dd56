// A lighthouse in the swell, written as on Shadertoy. isograd takes this file as it is:
//
//     isograd view examples/shadertoy/lighthouse.glsl

#define HEIGHT 2.2
#define TAPER 0.07
#define SWELL 0.06
#define WAVES 4
const vec3 ISLAND = vec3(1.5, 0.45, 1.2);

mat2 turn(float a) { return mat2(cos(a), sin(a), -sin(a), cos(a)); }

vec2 nearer(vec2 a, vec2 b) { return a.x < b.x ? a : b; }

float column(vec3 p, float radius, float low, float high)
{
    vec2 d = vec2(length(p.xz) - radius, max(low - p.y, p.y - high));
    return length(max(d, 0.)) + min(max(d.x, d.y), 0.);
}

float sea(vec3 p)
{
    float height, size = 1.;
    for (int i = 0; i < WAVES; i++)
    {
        p.xz *= turn(2.1);
        height += size * sin(p.x * 2. / size + 1.5 * iTime);
        size *= .6;
    }
    return .8 * (p.y - SWELL * height);
}

// The distance, and a number for the material.
vec2 map(vec3 p)
{
    float rock = (length(p / ISLAND) - 1.) * ISLAND.y + .03 * sin(7. * p.x) * sin(6. * p.z);
    vec2 res = nearer(vec2(sea(p), 1.), vec2(rock, 2.));
    res = nearer(res, vec2(column(p, .42 - TAPER * p.y, 0., HEIGHT), 3. + step(.4, mod(p.y, .8))));

    p.y -= HEIGHT;
    float roof = max(.7 * (length(p.xz) + p.y - .75), .4 - p.y);
    res = nearer(res, vec2(min(column(p, .42, 0., .06), roof), 4.));
    p.xz *= turn(floor(atan(p.z, p.x) / .7854) * .7854 + .3927);
    return nearer(res, vec2(column(p - vec3(.24, 0, 0), .02, 0., .42), 3.));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord)
{
    vec2 uv = (2. * fragCoord - iResolution.xy) / iResolution.y;
    vec3 ro = vec3(4., 2.2, 5.5), ahead = normalize(vec3(0, 1.3, 0) - ro);
    vec3 right = normalize(cross(ahead, vec3(0, 1, 0)));
    vec3 rd = normalize(uv.x * right + uv.y * cross(right, ahead) + 3.2 * ahead);

    vec3 color = vec3(.55, .7, .9);
    float t = 0.;
    for (int i = 0; i < 200 && t < 60.; i++)
    {
        vec3 p = ro + t * rd;
        vec2 hit = map(p);
        if (hit.x < .001 * t)
        {
            vec2 e = vec2(.002, 0);
            vec3 n = normalize(vec3(map(p + e.xyy).x, map(p + e.yxy).x, map(p + e.yyx).x) - hit.x);
            vec3 paint = hit.y < 2. ? vec3(.05, .2, .35) : hit.y < 3. ? vec3(.3) : hit.y < 4. ? vec3(.9) : vec3(.7, .05, .05);
            color = mix(paint * (.6 + .5 * dot(n, vec3(-.4, .7, .6))), color, t / 60.);
            break;
        }
        t += hit.x;
    }
    fragColor = vec4(sqrt(color), 1);
}
