#pragma once

#include "io/record_reader.h"

namespace isograd {

// The tables of a scene that are not values of Slang structs. The last two need the rest of the scene.

RenderSettings readRender(const Node& table);
Comparison readCompare(const Node& table);
Animation readAnimation(const Node& table, const Scene& scene);
/// Gives each [Time] field that no track moves a track of its own.
void addClocks(Scene& scene);
/// Sets `scene.fit`. `camera` is the scene's table, or null.
void readFit(const Node& table, const Node* camera, RecordReader& records, Scene& scene);

/// A camera that looks somewhere. A null `table` gives the default one.
Record readCamera(const Node* table, const Node& parent, RecordReader& records, const Scene& scene);

} // namespace isograd
