#include "render/shader_runner.h"

#include "base/text.h"
#include "base/warnings.h"
#include "io/read_tensor.h"
#include "io/tree.h"
#include "isograd/error.h"

#include <fmt/core.h>
#include <glm/gtc/type_ptr.hpp>

namespace isograd {
namespace {

// As in glsl/translate.h.
constexpr std::string_view kGivenPrefix = "given_";
constexpr std::string_view kChannelUniform = "uint4";

CompiledKernel compileShader(Compiler& compiler, const std::filesystem::path& file, const std::string& entryPoint) {
    if (isShaderFile(file) && !entryPoint.empty())
        throw InputError(file.string() + ": --entry is for Slang; a GLSL shader starts at its mainImage");
    if (isShaderFile(file))
        return compiler.compile({.file = ModuleName{file, kPictureFunction}.spelled()});
    CompiledKernel shader = compiler.compile({.file = file, .entryPoint = entryPoint});
    const auto failure = [&](const std::string& problem) {
        return InputError(fmt::format("{}: {}; a shader is given `RWTexture2D<float4> result`, `uniform float4 "
                                      "_TexelSize` and `uniform float _Time`",
                                      file.string(), problem));
    };

    bool hasResult = false;
    for (const KernelParameter& parameter : shader.parameters) {
        const bool isImage = parameter.kind == KernelParameter::Kind::StorageImage;
        if (isImage && parameter.name == "result")
            hasResult = true;
        else if (parameter.isUsed && (isImage || parameter.kind == KernelParameter::Kind::StorageBuffer))
            throw failure(fmt::format("nothing can be bound to '{}'", parameter.name));
        for (const ConstantMember& member : parameter.members)
            if ((member.name == "_TexelSize" && member.type != "float4") ||
                (member.name == "_Time" && member.type != "float"))
                throw failure(fmt::format("{} is declared as {}", member.name, member.type));
    }
    if (!hasResult)
        throw failure("there is no picture to write to");
    return shader;
}

} // namespace

ShaderRunner::ShaderRunner(Context& context, const std::filesystem::path& file, const std::string& entryPoint)
    : device_(&context.device()), shader_(isShaderFile(file) ? std::optional(ShaderFile(file)) : std::nullopt),
      kernel_(context, compileShader(context.compiler(), file, entryPoint)), files_(kernel_.compiled().files) {
    for (const KernelParameter& parameter : kernel_.compiled().parameters)
        for (const ConstantMember& member : parameter.members)
            if (shader_ && member.name.starts_with(kGivenPrefix))
                inputs_[member.name.substr(kGivenPrefix.size())] = member.type;
}

void ShaderRunner::set(const Override& input) {
    const std::string start = fmt::format("{} {}={}: ", input.origin, input.path, input.value);
    std::vector<std::string> names;
    for (const auto& [name, type] : inputs_)
        names.push_back(name);
    if (!inputs_.contains(input.path))
        throw InputError(
            fmt::format("{}the shader reads no input of that name{}", start, didYouMean(input.path, names)));
    const Node value = parseOverrideValue(input.value);
    if (inputs_[input.path] == kChannelUniform) {
        const std::filesystem::path file = value.isString() ? value.text : input.value;
        TensorValues picture = readPictureTensor(file);
        if (picture.shape.size() < 2 || picture.shape.size() > 3 || picture.values.empty())
            throw InputError(start + "a picture has rows and columns, and may have channels");
        picture.shape.resize(3, 1);
        pictures_[input.path] = std::move(picture);
        files_.push_back(file);
        texels_ = {};
        return;
    }
    const std::span<const Node> parts = value.isArray() ? std::span(value.children) : std::span(&value, 1);
    glm::vec4 numbers(0);
    for (int i = 0; const Node& part : parts) {
        if (parts.size() > 4 || (part.kind != Node::Kind::Number && part.kind != Node::Kind::Bool) ||
            !std::isfinite(static_cast<float>(part.number)))
            throw InputError(start + "expected a number, or up to four as in [320, 180, 0, 0]");
        numbers[i++] = static_cast<float>(part.number);
    }
    kernel_.set(std::string(kGivenPrefix) + input.path, value.isArray() ? numbers : glm::vec4(numbers.x))
        .set("has_" + input.path, 1.0F);
}

void ShaderRunner::bindChannels() {
    const ShaderPass& pass = *shader_->find(ShaderPass::Kind::Image);
    const std::string file = shader_->file().string();
    if (shader_->find(ShaderPass::Kind::Sound) != nullptr)
        warn(file + ": its sound is not played");
    std::vector<float> texels = {0};
    for (const auto& [name, type] : inputs_) {
        const ShaderChannel channel = pass.channels.contains(name) ? pass.channels.at(name) : ShaderChannel();
        if (const auto found = pictures_.find(name); found != pictures_.end()) {
            const std::vector<size_t>& shape = found->second.shape;
            kernel_.set(std::string(kGivenPrefix) + name, glm::uvec4(texels.size(), shape[0], shape[1], shape[2]));
            texels.insert(texels.end(), found->second.values.begin(), found->second.values.end());
        } else if (!channel.liveSource().empty()) {
            throw InputError(
                fmt::format("{0}: {1} is {2}, which cannot be played; a picture can stand for it, with --set {1}=FILE",
                            file, name, channel.liveSource()));
        } else if (type == kChannelUniform && channel.source != ShaderChannel::Source::Keyboard) {
            warn(fmt::format("{0}: {1} has no picture, so it is blank; give it one with --set {1}=FILE", file, name));
        }
    }
    texels_ = Buffer(*device_, std::span(texels).size_bytes(), "the channels' pictures");
    texels_.upload(texels);
    kernel_.bind("texels", texels_, IfMissing::Ignore);
}

double ShaderRunner::run(glm::ivec2 size, float time) {
    checkImageSize(size.x, size.y);
    if (shader_ && !texels_)
        bindChannels();
    if (size != glm::ivec2(picture_.width(), picture_.height()))
        picture_ = StorageImage(*device_, size.x, size.y);
    return kernel_.bind("result", picture_)
        .set("_TexelSize", glm::vec4(1.0F / glm::vec2(size), size), IfMissing::Ignore)
        .set("_Time", time, IfMissing::Ignore)
        .run(size.x, size.y);
}

Image ShaderRunner::download() const {
    const std::vector<float> values = picture_.download();
    Image image(static_cast<int>(picture_.width()), static_cast<int>(picture_.height()));
    const float* pixel = values.data();
    for (int y = image.height() - 1; y >= 0; --y)
        for (int x = 0; x < image.width(); ++x, pixel += 4)
            image.at(x, y) = glm::make_vec4(pixel);
    return image;
}

} // namespace isograd
