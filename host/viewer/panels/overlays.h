#pragma once

#include "viewer/application.h"
#include "viewer/window/layer.h"

namespace isograd {

/// What is written over the picture: its pace, labels, notices and errors.
class Overlays {
public:
    void draw(const Application& app, const Rectangle& pane, const Rectangle& picture, bool isRendering);

private:
    double lastFrame_ = 0;
    bool wasRendering_ = false;
    double frameSeconds_ = 0;
};

} // namespace isograd
