#include "glsl/prelude.h"

#include "base/text.h"
#include "glsl/words.h"

#include <algorithm>
#include <array>

namespace isograd::glsl {
namespace {

struct PreludeEntry {
    std::string_view name;
    std::string_view code;
    bool isInput = false;
};

// Each may use those before it. "@" is short for a channel parameter.
constexpr std::array kPrelude = std::to_array<PreludeEntry>({
    {"isograd_Channel", "struct isograd_Channel { int unused; };"},
    {"iResolution", "vec3 iResolution = vec3(1280, 720, 1);", true},
    {"iTime", "float iTime = 0.;", true},
    {"iTimeDelta", "float iTimeDelta = 1. / 60.;", true},
    {"iFrameRate", "float iFrameRate = 60.;", true},
    {"iFrame", "int iFrame = 0;", true},
    {"iMouse", "vec4 iMouse = vec4(0);", true},
    {"iDate", "vec4 iDate = vec4(2020, 0, 1, 0);", true},
    {"iSampleRate", "float iSampleRate = 44100.;", true},
    {"iChannel0", "isograd_Channel iChannel0;", true},
    {"iChannel1", "isograd_Channel iChannel1;", true},
    {"iChannel2", "isograd_Channel iChannel2;", true},
    {"iChannel3", "isograd_Channel iChannel3;", true},
    {"iGlobalTime", "float iGlobalTime = iTime;"},
    {"iChannelTime", "float iChannelTime[4] = float[](iTime, iTime, iTime, iTime);"},
    {"isograd_fragCoord", R"(
        vec2 isograd_pixel = vec2(0), isograd_screen = vec2(.5);
        vec4 isograd_fragCoord = vec4(isograd_pixel + isograd_screen * iResolution.xy, .5, 1);)"},
    {"isograd_color", "vec4 isograd_color = vec4(0); bool isograd_isDiscarded = false;"},
    {"isograd_unset", "void isograd_unset() {}"},
    {"textureSize", R"(
        ivec2 isograd_glslSize(@, const int level) { return ivec2(0); }
        ivec2 textureSize(@, int level) { return isograd_glslSize(c, level); })"},
    {"iChannelResolution", R"(
        vec3 iChannelResolution[4] = vec3[](vec3(textureSize(iChannel0, 0), 1), vec3(textureSize(iChannel1, 0), 1),
                                            vec3(textureSize(iChannel2, 0), 1), vec3(textureSize(iChannel3, 0), 1));)"},
    {"texelFetch", R"(
        vec4 isograd_glslFetch(@, const ivec2 at, const int level) { return vec4(0); }
        vec4 texelFetch(@, ivec2 at, int level) { return isograd_glslFetch(c, at, level); }
        vec4 texelFetch(@, ivec3 at, int level) { return isograd_glslFetch(c, at.xy, level); })"},
    {"textureLod", R"(
        vec4 isograd_glslSample(@, const vec2 uv, const float level) { return vec4(0); }
        vec4 isograd_glslSampleSpace(@, const vec3 way) { return vec4(0); }
        vec4 textureLod(@, vec2 uv, float level) { return isograd_glslSample(c, uv, level); }
        vec4 textureLod(@, vec3 way, float level) { return isograd_glslSampleSpace(c, way); })"},
    {"textureGrad", R"(
        vec4 textureGrad(@, vec2 uv, vec2 x, vec2 y)
        {
            vec2 size = vec2(textureSize(c, 0));
            return textureLod(c, uv, log2(max(max(length(x * size), length(y * size)), 1.)));
        }
        vec4 textureGrad(@, vec3 way, vec3 x, vec3 y) { return textureLod(c, way, 0.); })"},
    {"texture", R"(
        float isograd_glslLevel(@, const vec2 uv) { return 0.; }
        vec4 texture(@, vec2 uv, float bias) { return textureLod(c, uv, isograd_glslLevel(c, uv) + bias); }
        vec4 texture(@, vec2 uv) { return texture(c, uv, 0.); }
        vec4 texture(@, vec3 way, float bias) { return textureLod(c, way, 0.); }
        vec4 texture(@, vec3 way) { return textureLod(c, way, 0.); })"},
    {"textureLodOffset", R"(
        vec4 textureLodOffset(@, vec2 uv, float level, ivec2 by)
        {
            return textureLod(c, uv + vec2(by) / vec2(textureSize(c, int(level))), level);
        })"},
    {"textureOffset",
     "vec4 textureOffset(@, vec2 uv, ivec2 by) { return texture(c, uv + vec2(by) / vec2(textureSize(c, 0))); }"},
    {"texelFetchOffset",
     "vec4 texelFetchOffset(@, ivec2 at, int level, ivec2 by) { return texelFetch(c, at + by, level); }"},
    {"isograd_modf", R"(
        float isograd_modf(float x, out float whole) { whole = trunc(x); return x - whole; }
        vec2 isograd_modf(vec2 x, out vec2 whole) { whole = trunc(x); return x - whole; }
        vec3 isograd_modf(vec3 x, out vec3 whole) { whole = trunc(x); return x - whole; }
        vec4 isograd_modf(vec4 x, out vec4 whole) { whole = trunc(x); return x - whole; })"},
});

} // namespace

Input inputNamed(std::string_view name) {
    const Word word{name};
    const bool isTime = word.is({"iTime", "iGlobalTime", "iDate", "time", "u_time", "uTime", "fGlobalTime", "TIME"});
    return {std::string(name), isTime ? 1.0F : (name == "iFrame" ? 60.0F : 0.0F),
            word.is({"iResolution", "resolution", "u_resolution", "uResolution", "v2Resolution", "RENDERSIZE"})};
}

std::string preludeFor(std::set<std::string_view> names, std::vector<Input>& inputs) {
    std::string prelude;
    for (size_t i = kPrelude.size(); i-- > 0;) {
        const PreludeEntry& entry = kPrelude[i];
        if (!names.contains(entry.name))
            continue;
        for (const Word& word : split(entry.code).words)
            names.insert(word.text == "@" ? kChannelType : word.text);
        prelude.insert(0, replaceAll(entry.code, "@", "const isograd_Channel c") + '\n');
        if (entry.isInput)
            inputs.insert(inputs.begin(), inputNamed(entry.name));
    }
    return prelude;
}

bool isShadertoysInput(std::string_view name) {
    return std::ranges::count(kPrelude, name, &PreludeEntry::name) > 0 && name.starts_with('i');
}

} // namespace isograd::glsl
