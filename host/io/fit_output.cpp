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
    requireNotAnInput(file_, filesUsedBy(start_));
    std::error_code ignored;
    isInPlace_ = fs::equivalent(file_, start_.file, ignored);
}

fs::path FitOutput::save(Compiler& compiler, const Scene& fitted, bool matches) const {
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
    for (int number = 1;; ++number) {
        fs::path file = fs::path(file_).replace_extension(fmt::format(".fit{}.toml", number));
        if (!fs::exists(fs::symlink_status(file))) {
            writeFitted(file, fitted, fitted);
            return file;
        }
    }
}

} // namespace isograd
