#pragma once

#include "compiler/catalog.h"
#include "io/mesh_sources.h"
#include "isograd/scene_source.h"
#include "scene/scene.h"

namespace isograd {

// The default stage, on which a `.slang` file, a mesh or a type's name in a scene's place is shown.

bool isForStage(const SceneSource& source);
bool isStagedMesh(const SceneSource& source);
std::vector<std::filesystem::path> stagedModules(const SceneSource& source);

/// The TOML of a scene that shows the type: a shape as the object "subject", and any other kind on or around a ball.
/// An operator gets example operands.
std::string stageText(const SceneSource& source, const Catalog& catalog, MeshSources& meshes);

/// The `key = value` entries of a table that is a value of the type, with an example for each operand.
std::vector<std::string> exampleKeys(const TypeInfo& type, const Catalog& catalog);

/// The TOML of the solid that the stage shows for a shape or a profile. An operator has examples for its operands.
std::string stagedShape(const TypeInfo& type, const Catalog& catalog);

} // namespace isograd
