#pragma once

#include "compiler/compiler.h"
#include "isograd/export.h"
#include "scene/scene.h"

#include <optional>

namespace isograd {

/// The language that a file's extension names. Throws InputError if there is none.
Language languageFor(const std::filesystem::path& file);

/// Throws the InputError that exporting would, short of compiling.
void requireExportable(const Scene& scene, const ExportOptions& options);

/// The code that isograd/export.h describes, for the scene's objects as they are now.
/// It needs no device, and takes a slope that is not given for 1: see slopes.h.
std::string exportScene(Compiler& compiler, const Scene& scene, const ExportOptions& options);

} // namespace isograd
