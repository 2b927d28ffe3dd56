#include "io/fit_output.h"

#include "io/document.h"
#include "io/inputs.h"
#include "io/load.h"
#include "io/origin.h"
#include "io/tensor_files.h"
#include "isograd/error.h"
#include "platform/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

namespace fs = std::filesystem;

bool agreeAt(const Scene& a, const Scene& b, const Value& value) {
    const auto hashIn = [&](const Scene& scene) {
        return hashOf(scene, scene.tensors[scene.tensorIndex(scene.find(value.path))]);
    };
    return value.field->kind == FieldKind::Tensor ? hashIn(a) == hashIn(b)
                                                  : std::ranges::equal(a.get(value.path), b.get(value.path));
}

} // namespace

std::vector<fs::path> writeFitted(const fs::path& file, const Scene& scene, const Scene& fitted,
                                  const std::string& heading) {
    Document document(scene);
    std::vector<std::string> tensors;
    for (const Value& value : fitted.fit->parameters) {
        if (value.field->kind == FieldKind::Tensor)
            tensors.push_back(value.path);
        else
            document.set(scene, scene.find(value.path));
    }
    return saveWithTensors(file, std::move(document), scene, fitted, tensors, heading);
}

FitOutput::FitOutput(fs::path file, Scene start) : file_(std::move(file)), start_(std::move(start)) {
    std::error_code ignored;
    if (isShaderFile(file_))
        keepToConstants(shader_.emplace(file_, start_));
    isInPlace_ = fs::equivalent(file_, shader_ ? shader_->source().file() : start_.file, ignored);
    if (!shader_ || !isInPlace_)
        requireNotAnInput(file_, filesUsedBy(start_));
}

void FitOutput::keepToConstants(const ShaderOutput& shader) {
    if (!start_.fit)
        return;
    std::vector<Value>& parameters = start_.fit->parameters;
    const auto isOther = [&](const Value& value) { return !shader.holds(value); };
    if (start_.fit->areParametersImplied)
        std::erase_if(parameters, isOther);
    if (const auto other = std::ranges::find_if(parameters, isOther); other != parameters.end())
        throw InputError(fmt::format("{}: {} is no constant of the shader, and would be lost; leave it out of "
                                     "fit.parameters, or write a .toml scene",
                                     file_.string(), other->path));
    if (parameters.empty())
        throw InputError(file_.string() + ": the shader has no constant that can be fitted");
}

fs::path FitOutput::saveShader(const ShaderOutput& shader, const Scene& fitted, bool matches) const {
    const bool isKept = isInPlace_ && (!matches || readFile(file_) != shader.source().bytes());
    fs::path file = isKept ? freeNameBeside() : file_;
    writeFile(file, shader.bytes(fitted));
    return file;
}

fs::path FitOutput::save(Compiler& compiler, const Scene& fitted, bool matches) const {
    if (shader_)
        return saveShader(*shader_, fitted, matches);
    if (!isInPlace_) {
        writeFitted(file_, fitted, fitted);
        return file_;
    }
    if (!matches)
        return saveBeside(fitted);
    try {
        writeFitted(file_, withEdits(compiler, fitted), fitted);
        return file_;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} has changed during the fit and is left as it is, so the result is in {} ({})",
                                     file_.string(), saveBeside(fitted).string(), error.what()));
    }
}

Scene FitOutput::withEdits(Compiler& compiler, const Scene& fitted) const {
    Scene now = loadScene(compiler, start_.origin->source);
    for (const Value& value : fitted.fit->parameters) {
        if (!agreeAt(now, start_, value))
            throw InputError(value.path + " was both fitted and edited");
    }
    for (const Value& value : fitted.fit->parameters)
        if (value.field->kind != FieldKind::Tensor)
            now.set(value.path, {fitted.get(value).begin(), fitted.get(value).end()});
    return now;
}

fs::path FitOutput::saveBeside(const Scene& fitted) const {
    fs::path file = freeNameBeside();
    writeFitted(file, fitted, fitted);
    return file;
}

fs::path FitOutput::freeNameBeside() const {
    for (int number = 1;; ++number) {
        fs::path file = fs::path(file_).replace_extension(fmt::format(".fit{}{}", number, file_.extension().string()));
        if (!fs::exists(fs::symlink_status(file)))
            return file;
    }
}

} // namespace isograd
