#include "export/export.h"

#include "api/boundary.h"
#include "api/jobs.h"
#include "export/slopes.h"
#include "io/inputs.h"
#include "io/load.h"
#include "platform/files.h"
#include "program/device_tensors.h"

namespace isograd {

std::string runExport(Context& context, Scene scene, const ExportOptions& options) {
    if (hasUnknownSlopes(scene)) {
        requireExportable(scene, options);
        measureSlopes(context, scene);
    }
    if (!std::ranges::all_of(scene.tensors, &TensorUse::isTexels)) {
        requireExportable(scene, options);
        sampleStarts(context, scene);
    }
    return exportScene(context.compiler(), scene, options);
}

void exportShader(const Engine& engine, const SceneSource& source, const std::filesystem::path& file,
                  const ExportOptions& options, double time, const Monitor& monitor) {
    guarded(monitor, [&] {
        ExportOptions forFile = options;
        forFile.language = languageFor(file);
        requireWritable(file);
        Context& context = *EngineAccess::context(engine);
        Scene scene = loadScene(context.compiler(), source);
        requireNotAnInput(file, inputsOf(scene));
        scene.setTime(static_cast<float>(time));
        writeFile(file, runExport(context, std::move(scene), forFile));
    });
}

} // namespace isograd
