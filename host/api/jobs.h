#pragma once

// The work that a LoadedScene shares with the functions that start from a scene's source.

#include "isograd/check.h"
#include "isograd/export.h"
#include "isograd/fit.h"
#include "isograd/mesh.h"
#include "mesh/mesher.h"

namespace isograd {

/// Leaves the fitted values in the program. `keep` gets them before the report is written, which may fail.
FitResult runFit(Program& program, const std::filesystem::path& report, const Monitor& monitor,
                 const std::function<void(const FitResult&)>& keep, const FitOptions& saving = {});

CheckResult runCheck(Context& context, const Scene& scene, const CheckOptions& options, const Monitor& monitor);

/// `paint` gives the colours in place of the materials.
MeshResult runMesher(Mesher& mesher, const MeshOptions& options, const Monitor& monitor, const Painter& paint = {});
/// Throws unless the output is a mesh file that can be written, or none is wanted.
void requireMeshFile(const std::filesystem::path& output);

/// Measures the slopes that the scene does not give.
std::string runExport(Context& context, Scene scene, const ExportOptions& options);

} // namespace isograd
