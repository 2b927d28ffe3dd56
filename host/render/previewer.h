#pragma once

#include "compiler/compiler.h"
#include "isograd/device.h"
#include "render/integrator.h"
#include "scene/scene.h"

namespace isograd {

/// What the preview is to be quick at, where `render.scheduler` leaves that open.
enum class Haste { FirstPicture, ManyPictures };

/// The kernels that it asks for, in the order in which they run.
std::vector<CompileRequest> previewKernels(const Scene& scene, const DeviceInfo& device, Haste haste);

std::unique_ptr<IIntegrator> makePreviewer(const Program& program, Haste haste);

} // namespace isograd
