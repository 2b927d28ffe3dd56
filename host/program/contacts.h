#pragma once

#include "program/placed_object.h"
#include "program/tables.h"
#include "scene/scene.h"

#include <span>
#include <vector>

namespace isograd {

/// The most nodes that `findContacts` adds for so many objects.
size_t mostContactNodes(size_t objects);

/// Ranks the objects, and notes which may touch or overlap a medium, for slang/engine/media/interfaces.slang.
/// `nodes` is the hierarchy over `boxes`, to which short lists of neighbours are added.
void findContacts(const Scene& scene, std::span<const PlacedObject> objects, std::span<const Aabb> boxes,
                  std::span<ObjectEntry> entries, std::vector<BvhNode>& nodes);

} // namespace isograd
