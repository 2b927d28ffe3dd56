#pragma once

#include "isograd/editor.h"
#include "live/editor.h"

namespace isograd {

struct SceneEditor::State {
    /// A LiveView's workspace may share it.
    std::shared_ptr<Editor> editor;
    SceneOutline outline;
    /// Of the reading that the outline is from.
    std::shared_ptr<const SceneOrigin> outlined;
};

} // namespace isograd
