#include "render/path_scheduler.h"

#include "compiler/catalog.h"
#include "isograd/error.h"

#include <fmt/core.h>

namespace isograd {
namespace {

/// Of `shade` in slang/kernels/wavefront.slang.
constexpr uint32_t kShadingGroupThreads = 512;

bool hasClosedForm(const Scene& scene, const Layout& shape) {
    const TypeInfo* type = shape.isParts() ? nullptr : scene.catalog->findBySlangName(shape.structName);
    return type != nullptr && type->declares("intersect") &&
           std::ranges::all_of(shape.arguments, [&](const Layout* operand) { return hasClosedForm(scene, *operand); });
}

bool isMarched(const Scene& scene, const Layout& shape) {
    return !scene.isMesh(shape) && (scene.render.intersection == Intersection::March || !hasClosedForm(scene, shape));
}

} // namespace

Scheduler chooseScheduler(const Scene& scene, const DeviceInfo& device) {
    if (scene.render.scheduler == Scheduler::Wavefront && device.maxGroupThreads < kShadingGroupThreads)
        throw InputError(fmt::format("render.scheduler: a wavefront needs {} threads in a group, and {} allows {}",
                                     kShadingGroupThreads, device.name, device.maxGroupThreads));
    if (scene.render.scheduler != Scheduler::Auto)
        return scene.render.scheduler;
    // A processor has few lanes to keep busy, and an old lavapipe's limit on loops needs the megakernel's retries.
    const bool pays =
        !device.isSoftware && device.maxGroupThreads >= kShadingGroupThreads &&
        std::ranges::any_of(scene.shapeTypes, [&](const Layout* type) { return isMarched(scene, *type); });
    return pays ? Scheduler::Wavefront : Scheduler::Megakernel;
}

std::vector<CompileRequest> kernelsOf(Scheduler scheduler) {
    if (scheduler == Scheduler::Megakernel)
        return {{.module = "kernels.path"}};
    return {{.module = "kernels.wavefront", .entryPoint = "shade"},
            {.module = "kernels.wavefront", .entryPoint = "marchQueued"},
            {.module = "kernels.wavefront", .entryPoint = "gather"}};
}

size_t usualWavefrontBytes(const DeviceInfo& device) {
    return std::min<size_t>(device.memoryBytes / 16, size_t{4} << 30);
}

} // namespace isograd
