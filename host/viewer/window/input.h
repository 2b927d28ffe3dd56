#pragma once

// Dear ImGui's keys and pointer, which work in one way up to 1.86 and in another since. Keys have GLFW's codes, in
// which a letter or a digit is its capital in ASCII.

#include <GLFW/glfw3.h>
#include <glm/vec2.hpp>

namespace isograd {

void feedKey(int key, bool isDown);
void feedModifiers(int modifiers);
void feedScroll(glm::vec2 amount);
/// Bit i of `buttons` tells whether button i is down.
void feedPointer(glm::vec2 position, unsigned buttons);

bool isKeyDown(int key);
/// In this frame. A key that is held does not repeat.
bool isKeyPressed(int key);

} // namespace isograd
