#include "glsl/translate.h"

#include "base/text.h"
#include "glsl/choose_field.h"
#include "glsl/functions.h"
#include "glsl/ports.h"
#include "glsl/prelude.h"
#include "glsl/words.h"
#include "isograd/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace isograd::glsl {
namespace {

// Slang's reverse mode needs a bound on each loop, and gets nested ones wrong. So the reverse derivative is made of
// forward ones: three for the point, and one for each number. For a normal, the second loop is dead code.
constexpr std::string_view kShapeModule = R"(import isograd;
import shadertoy.support;

/// The function `{function}` of a shader.
[FromShader({hasNumbers}, {readsPixel})]
struct {type} : ISDF
{{
{fields}    /// For a field that is never negative.
    [Limits(0, 1e30)] no_diff float addedThickness = 0;

    [Differentiable]
    float dist(float3 p)
    {{
        {type}_glsl.Numbers numbers = {{ {numbers} }};
        return thickened({type}_glsl.distanceOf(this, numbers, p), addedThickness);
    }}
{methods}}}

namespace {type}_glsl
{{
{code}
typealias Numbers = float[{count}];

[ForwardDifferentiable]
float2 evaluate(no_diff {type} shape, Numbers numbers, float3 p)
{{
    return field({arguments});
}}

// Reverse mode crashes Slang on a call of a forward-only function, even after no_diff.
float materialOf({type} shape, Numbers numbers, float3 p)
{{
    return evaluate(shape, numbers, p).y;
}}

[ForwardDerivative(distanceForward)]
[BackwardDerivative(distanceBackward)]
float distanceOf(no_diff {type} shape, Numbers numbers, float3 p)
{{
    return evaluate(shape, numbers, p).x;
}}

float changeOf({type} shape, DifferentialPair<Numbers> numbers, float3 p, float3 dp)
{{
    return fwd_diff(evaluate)(shape, numbers, diffPair(besideTies(p), dp)).d.x;
}}

DifferentialPair<float> distanceForward({type} shape, DifferentialPair<Numbers> numbers, DifferentialPair<float3> p)
{{
    return diffPair(evaluate(shape, numbers.p, p.p).x, changeOf(shape, numbers, p.p, p.d));
}}

void distanceBackward({type} shape, inout DifferentialPair<Numbers> numbers, inout DifferentialPair<float3> p,
                      float incoming)
{{
    Numbers still = {{}};
    var byPoint = float3(0);
    [loop]
    for (int i = 0; i < 3; ++i)
    {{
        let axis = float3(int3(0, 1, 2) == i);
        byPoint += axis * (incoming * changeOf(shape, diffPair(numbers.p, still), p.p, axis));
    }}
    Numbers byNumbers = {{}};
    [loop]
    for (int i = 0; i < {count} - 1 && incoming != 0; ++i)
    {{
        var one = still;
        one[i] = 1;
        byNumbers[i] = incoming * changeOf(shape, diffPair(numbers.p, one), p.p, float3(0));
    }}
    numbers = diffPair(numbers.p, byNumbers);
    p = diffPair(p.p, byPoint);
}}
}}
)";

constexpr std::string_view kCoordinatesMethod = R"(
    [Differentiable]
    override Coordinates coordinates(float3 p)
    {{
        {type}_glsl.Numbers numbers = {{ {numbers} }};
        return {{ float2(no_diff {type}_glsl.materialOf(this, numbers, p), 0), false, 0 }};
    }}
)";

constexpr std::string_view kSightlineMethod = R"(
    override Optional<DRay> sightline(float2 screen)
    {{
        let shape = this;
        let points = {type}_glsl.ray({arguments});
        return DRay(points[0], points[1] - points[0]);
    }}
)";

constexpr std::string_view kPictureModule = R"(import isograd;
import shadertoy.support;
import shadertoy.picture;

{uniforms}
{code}
[shader("compute")]
[numthreads(8, 8, 1)]
void main(uint3 thread: SV_DispatchThreadID, uint index: SV_GroupIndex)
{{
    let pixel = pixelOfThread(thread.xy, index);
    paint(pixel, picture({arguments}));
}}
)";

/// Names that Slang, ISDF or the scene's format has taken, and GLSL has not.
bool isTakenName(const std::string& name) {
    return Word{name}.is(
        {"dist",      "exactness", "bounds",    "intersect",    "coordinates", "sightline", "addedThickness",
         "thickened", "type",      "This",      "Differential", "dadd",        "dzero",     "dmul",
         "let",       "var",       "none",      "import",       "no_diff",     "override",  "property",
         "func",      "extension", "typealias", "is",           "as",          "float2",    "float3",
         "float4",    "int2",      "int3",      "int4",         "Coordinates", "Optional",  "DRay",
         "Tensor"});
}

/// A fit should leave it alone.
bool isPi(const Port& port) {
    const double quarters = port.initial.size() == 1 ? std::stod(port.initial[0]) / (std::numbers::pi / 4) : 0;
    const std::string name = lowercase(port.input.name);
    return (name.find("pi") != std::string::npos || name.find("tau") != std::string::npos) && quarters > 0.5 &&
           std::abs(quarters / std::round(quarters) - 1) < 1e-3;
}

std::string rangeAround(const std::vector<std::string>& numbers) {
    std::vector<double> values(numbers.size());
    std::ranges::transform(numbers, values.begin(), [](const std::string& number) { return std::stod(number); });
    const auto [low, high] = std::ranges::minmax(values);
    return low == 0 && high == 0
               ? "[Range(-1, 1)]"
               : fmt::format("[Range({:.3g}, {:.3g})]", std::min(2 * low, 0.0), std::max(2 * high, 0.0));
}

std::string channelOf(const std::string& texels, const ShaderChannel& channel) {
    return fmt::format("GlslChannel({}, {}, {}, {}, {}, {}, {})", texels, channel.isClamped, channel.isNearest,
                       channel.isMipped, channel.isFlipped, channel.isSrgb, channel.isVolume);
}

ShaderChannel channelNamed(const Listing& listing, const std::string& name) {
    const auto found = listing.pass().channels.find(name);
    return found != listing.pass().channels.end() ? found->second : ShaderChannel();
}

/// For those of its parameters that the entry needs.
std::string argumentsFor(const ProgramSlice& slice, const std::map<Id, std::string>& texts) {
    std::vector<std::string> arguments;
    for (const Parameter& parameter : slice.functions().back()->parameters)
        if (slice.needs(parameter.value))
            arguments.push_back(texts.at(parameter.value));
    return join(arguments, ", ");
}

class ShapeWriter {
public:
    ShapeWriter(Listing listing, const std::string& function, const std::string& type)
        : listing_(std::move(listing)), pass_(compileWithStandIns(listing_)), module_(pass_.module),
          field_(chooseField(module_, listing_, function)), ports_(findPorts(pass_, listing_)), speller_(module_),
          type_(type) {}

    std::string run() {
        if (field_.route.empty())
            addArgumentPorts(module_, field_, ports_);
        removeLoopLengths(module_, ProgramSlice(module_, addFieldEntry(module_, field_, givenBy(ports_))), ports_);
        const ProgramSlice slice(module_, addFieldEntry(module_, field_, givenBy(ports_)));
        std::string code = writeFunctions(module_, slice, Purpose::Field, "field", speller_, listing_);
        const std::string sightline = field_.isMarched ? writeSightline(slice, code) : "";
        for (const Port& port : ports_)
            if (slice.needs(port.value) || aiming_.contains(port.value))
                addField(port, slice.needs(port.value));
        numbers_.emplace_back("0");
        texts_[slice.functions().back()->parameters[0].value] = "p";
        const std::string coordinates =
            fmt::format(kCoordinatesMethod, fmt::arg("type", type_), fmt::arg("numbers", join(numbers_, ", ")));
        return fmt::format(
            kShapeModule, fmt::arg("type", type_), fmt::arg("function", module_.nameOf(field_.function->id)),
            fmt::arg("hasNumbers", field_.number ? 1 : 0),
            fmt::arg("readsPixel", slice.needs(module_.globalNamed(kScreen)) ? 1 : 0), fmt::arg("fields", fields_),
            fmt::arg("numbers", join(numbers_, ", ")), fmt::arg("count", numbers_.size()),
            fmt::arg("methods", (field_.number ? coordinates : "") + sightline),
            fmt::arg("code", speller_.declarations() + code), fmt::arg("arguments", argumentsFor(slice, texts_)));
    }

private:
    /// The shader's camera follows the field's parameters and the inputs. Its other constants stay as they are.
    std::string writeSightline(const ProgramSlice& field, std::string& code) {
        std::vector<Port> ports = ports_;
        std::erase_if(ports, [&](const Port& port) {
            return !field.needs(port.value) && (port.constant != nullptr || port.isChannel());
        });
        Given given = givenBy(ports);
        const Id screen = given[module_.globalNamed(kScreen)] =
            module_.add({SsaValue::Kind::Computed, module_.numericType(Type::Kind::Float, 2)});
        const ProgramSlice slice(module_, addRayEntry(module_, field_, given));
        // Such a camera is steered by what we do not have.
        if (std::ranges::any_of(ports_, [&](const Port& port) {
                return port.isChannel() && slice.needs(port.holder) && !field.needs(port.value);
            }))
            return {};
        std::map<Id, std::string> texts = {{screen, "screen"}};
        for (const Port& port : ports) {
            if (slice.needs(port.value))
                aiming_.insert(port.value);
            texts[port.value] = asGiven(port);
        }
        code += writeFunctions(module_, slice, Purpose::Ray, "ray", speller_, listing_);
        return fmt::format(kSightlineMethod, fmt::arg("type", type_),
                           fmt::arg("arguments", argumentsFor(slice, texts)));
    }

    /// A macro that is defined anew gives a second parameter.
    const std::string& nameOf(const Port& port) {
        std::string& name = names_[port.value];
        if (name.empty())
            for (name = port.input.name; isTakenName(name) || name == type_ || !taken_.insert(name).second;)
                name += '_';
        return name;
    }

    std::string asGiven(const Port& port) {
        const std::string field = "shape." + nameOf(port);
        return port.isChannel() ? channelOf(field, channelNamed(listing_, port.input.name)) : field;
    }

    void addField(const Port& port, bool isOfField) {
        const std::string& name = nameOf(port);
        texts_[port.value] = asGiven(port);
        if (port.isChannel()) {
            const bool isPass = channelNamed(listing_, port.input.name).source == ShaderChannel::Source::Pass;
            fields_ += isPass ? "    /// On Shadertoy another pass paints it, and that is not run.\n" : "";
            fields_ += fmt::format("    [Default(0)] [Picture] no_diff Tensor {};\n", name);
            return;
        }
        const Id type = module_.values.at(port.value).type;
        const std::string spelled = speller_.type(type);
        const bool isFloat = module_.scalarOf(type) == Type::Kind::Float;
        const bool isOwn = port.constant != nullptr ||
                           (port.input.rate == 0 && !port.input.isResolution && !isShadertoysInput(port.input.name));
        std::string head = port.input.rate != 0 ? fmt::format("[Time({})] ", port.input.rate) : "";
        if (port.constant != nullptr)
            head += fmt::format(
                "[WrittenAt({}, {})] ",
                listing_.offsetInFile(static_cast<size_t>(port.constant->value.data() - listing_.code().data())),
                port.constant->value.size());
        if (isOwn && module_.scalarOf(type) != Type::Kind::Bool)
            head += rangeAround(port.initial) + ' ';
        const bool isTracked = isFloat && isOwn && isOfField && !isPi(port);
        const std::string initial =
            port.initial.size() == 1 ? port.initial[0] : fmt::format("{}({})", spelled, join(port.initial, ", "));
        fields_ +=
            fmt::format("    {}{}{} {} = {};\n", head, isFloat && !isTracked ? "no_diff " : "", spelled, name, initial);
        std::vector<std::string> parts;
        for (size_t i = 0; isTracked && i < port.initial.size(); ++i) {
            parts.push_back(fmt::format("numbers[{}]", numbers_.size()));
            numbers_.push_back(port.initial.size() == 1 ? "this." + name : fmt::format("this.{}.{}", name, "xyzw"[i]));
        }
        if (isTracked)
            texts_[port.value] = fmt::format("{}({})", spelled, join(parts, ", "));
    }

    Listing listing_;
    CompiledPass pass_;
    Module& module_;
    Candidate field_;
    std::vector<Port> ports_;
    Speller speller_;
    const std::string& type_;
    /// The ports that the camera needs.
    std::set<Id> aiming_;
    std::map<Id, std::string> names_;
    std::set<std::string> taken_;
    std::string fields_;
    /// Those that have derivatives.
    std::vector<std::string> numbers_;
    /// The argument for each parameter of the field's entry.
    std::map<Id, std::string> texts_;
};

std::string pictureArgument(const Port& port, const Listing& listing, const std::string& type) {
    const std::string given = "given_" + port.input.name;
    if (port.isChannel())
        return channelOf("texelsOf(" + given + ")", channelNamed(listing, port.input.name));
    std::vector<std::string> parts;
    for (size_t i = 0; i < port.initial.size(); ++i) {
        const std::string start =
            port.input.isResolution && i < 2 ? fmt::format("_TexelSize[{}]", i + 2) : port.initial[i];
        parts.push_back(fmt::format("(has_{} != 0 ? {}[{}] : float({})) + {} * _Time", port.input.name, given, i, start,
                                    i + 1 == port.initial.size() ? port.input.rate : 0));
    }
    return fmt::format("{}({})", type, join(parts, ", "));
}

} // namespace

std::string translateField(const ShaderFile& shader, const std::string& function, const std::string& typeName) {
    return ShapeWriter(choosePass(shader, function), function, typeName).run();
}

std::string translatePicture(const ShaderFile& shader) {
    const std::string start = shader.file().string() + ": ";
    if (const ShaderPass* buffer = shader.find(ShaderPass::Kind::Buffer))
        throw InputError(
            fmt::format("{}it has several passes ({} is one), and only a single pass can be run", start, buffer->name));
    const ShaderPass* image = shader.find(ShaderPass::Kind::Image);
    const std::optional<Listing> listing = image != nullptr ? std::optional(Listing(shader, *image)) : std::nullopt;
    CompiledPass pass = listing ? compile(*listing) : CompiledPass();
    if (!listing || !pass.paints)
        throw InputError(start + (image == nullptr || image->code.find("mainSound") != std::string::npos
                                      ? "it makes sound, and has no picture"
                                      : "it has no mainImage, so it paints no picture"));
    Module& module = pass.module;
    const std::vector<Port> ports = findPorts(pass, *listing);
    Given given = givenBy(ports);
    std::map<Id, std::string> texts;
    for (const auto& [name, text] : {std::pair(kPixel, "float2(pixel) + 0.5"), std::pair(kScreen, "float2(0)")})
        texts[given[module.globalNamed(name)] =
                  module.add({SsaValue::Kind::Computed, module.numericType(Type::Kind::Float, 2)})] = text;
    const ProgramSlice slice(module, addPictureEntry(module, given));
    Speller speller(module);
    std::string uniforms;
    for (const Port& port : ports) {
        if (!slice.needs(port.value))
            continue;
        uniforms += fmt::format("uniform {1} given_{0};\nuniform float has_{0};\n", port.input.name,
                                port.isChannel() ? "uint4" : "float4");
        texts[port.value] = pictureArgument(port, *listing, speller.type(module.values.at(port.value).type));
    }
    const std::string code = writeFunctions(module, slice, Purpose::Picture, "picture", speller, *listing);
    return fmt::format(kPictureModule, fmt::arg("uniforms", uniforms), fmt::arg("code", speller.declarations() + code),
                       fmt::arg("arguments", argumentsFor(slice, texts)));
}

} // namespace isograd::glsl
