#include "render/shader_runner.h"

#include "isograd/error.h"

#include <fmt/core.h>
#include <glm/gtc/type_ptr.hpp>

namespace isograd {
namespace {

CompiledKernel compileShader(Compiler& compiler, const std::filesystem::path& file, const std::string& entryPoint) {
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
    : device_(&context.device()), kernel_(context, compileShader(context.compiler(), file, entryPoint)) {}

double ShaderRunner::run(glm::ivec2 size, float time) {
    checkImageSize(size.x, size.y);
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
