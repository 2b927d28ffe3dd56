// One case for each kind of construct. shaders_test.cpp has what each must give.

#define CASE 0
#define K 1.5
const vec3 V = vec3(.3, -.2, .7);
const float TABLE[3] = float[](2., 3., 5.);

struct Part { vec3 center; float radius[2]; int id; };
struct Hit { int material; float gap; };

float late, written = 1.;
mat2 spin;

void both(inout float a, out float b, float c) { c += 1.; b += c; a *= 2.; }
float bump() { written += 1.; return written; }
float pick(float x) { return 1.; }
float pick(vec2 x) { return 2.; }
float early(float x) { for (int i = 0; i < 9; i++) if (float(i) > x) return float(i) * x; return -1.; }

float ramp(float x, float width) { return clamp(.5 + x / width, 0., 1.); }

float field(vec3 p, float scale)
{
    if (CASE == 0) return mod(p.x, K) + mod(p.yz, -K).x + max(iMouse.x - abs(p.z), 0.) / iMouse.x;
    if (CASE == 1)
    {
        mat2 a = mat2(1, 2, 3, K), b = mat2(p.z, 1, 0, 2);
        p.xy *= a * b;
        return dot(b * p.xy, vec2(1, 2)) + a[0][1] + (mat3x2(V, p) * V).y;
    }
    if (CASE == 2)
    {
        mat3 m = mat3(2, p.x, 0, 0, 3, K, p.y, 0, 4);
        mat4 n = mat4(m);
        n[3] = vec4(p, 2);
        return (inverse(m) * V).x + determinant(m) + (inverse(n) * vec4(V, 1)).y + outerProduct(p, V.xy)[1].z + transpose(m)[0].y;
    }
    if (CASE == 3) { float a = p.x, b = 5., c = p.y; both(a, b, c); p.y = 4.; return a + b + c * K + p.y * p.z; }
    if (CASE == 4) { float first = bump(); return first + 10. * bump() + late * (spin * p.xy).x + scale; }
    if (CASE == 5)
    {
        float total;
        for (int i; i < 3; i++) { float own, list[2]; Part part; own += p.x; list[1] += p.y; part.radius[0] += K; total += own + list[1] + part.radius[0]; }
        return total;
    }
    if (CASE == 6)
    {
        float sum = 0.;
        for (int i = 0; i < 5; i++)
        {
            switch (i) { case 0: sum += p.x; case 1: sum += p.y; break; case 2: continue; default: sum *= K; }
            int j = 0;
            do sum += .1 * p.z; while (++j < i);
        }
        return sum + early(2. + .1 * p.x);
    }
    if (CASE == 7)
    {
        Part parts[2] = Part[](Part(V, float[](1., K), 1), Part(-V, float[](2., 3.), 2));
        Part near = parts[p.x > 0. ? 0 : 1];
        return distance(p, near.center) - near.radius[1] + TABLE[near.id] + TABLE[near.id + 7] + p[near.id];
    }
    if (CASE == 8)
    {
        uvec2 bits = uvec2(ivec2(floor(p.xy)) + 9) * 2654435769u;
        bool isOdd = (bits.x >> 31 ^ bits.y & 1u) != 0u;
        return (isOdd && bump() > 0. || p.z > 9. ? written : -written) * p.z + float(7 / 2 + 7 % 4) + uintBitsToFloat(0x40000000u);
    }
    if (CASE == 9)
    {
        float whole, rest = modf(3. * p.x, whole);
        return atan(p.y, p.x) + smoothstep(K, -3., p.z) + rest + whole + sign(p.y) * pow(abs(p.y), K) + pick(p.x) * pick(p.xy) +
               reflect(p, normalize(V)).x + mix(p, V, greaterThan(p, V)).y + clamp(p.z, -.5, .5) + inversesqrt(4. + p.x);
    }
    if (CASE == 10)
    {
        vec3 z = p;
        float weight = 0.;
        for (int i = 1; i < 3; i++)
            for (float j = 0.; j < 2.; j++) { z += sin(K * z.yzx) / float(i); weight += 1. + z.x * z.x; }
        return (z / weight).y;
    }
    if (CASE == 11) return iTime + iMouse.y * p.x + iResolution.x / iResolution.y + float(iFrame) + ramp(p.y, 0.) * p.z + ramp(0., 0.);
    if (CASE == 12) return dot(texture(iChannel0, p.xy), vec4(1, 0, 0, 10)) + texelFetch(iChannel0, ivec2(1, 0), 0).x + iChannelResolution[0].x;
    if (CASE == 13)
    {
        vec3 best = vec3(1e10, 0, 0);
        mat2 m = mat2(1);
        best.x = min(best.x, K * p.x);
        if (p.y < 0.) best.y = 3.;
        best.x = min(p.z, best.x);
        if (p.y < .5) best[p.x > 0. ? 1 : 2] = m[p.x > 0. ? 0 : 1][1] = p.y;
        return best.x + best.z + m[0][1] + asin(p.z / 2.) + acos(p.xy / 2.).y;
    }
    return textureLod(iChannel1, p, 0.).x;
}

Hit world(vec3 p, float scale) { return Hit(p.x > 0. ? 2 : 1, field(p, scale)); }

float march(vec3 from, vec3 way, float scale)
{
    float t = 0.;
    for (int i = 0; i < 50; i++) { Hit hit = world(from + t * way, 2. * scale); if (hit.gap < .01) break; t += hit.gap; }
    return t;
}

void mainImage(out vec4 color, vec2 at)
{
    if (at.y > 0.) color = vec4(0); else return;
    late = 2. * K;
    spin = mat2(0, 1, -1, 0);
    color += march(vec3(0, 0, 5), normalize(vec3(at / iResolution.xy - .5, -1)), V.z);
    late = 100.;
}
