#pragma once

#include <glm/vec2.hpp>

#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

struct GLFWwindow;

namespace isograd {

/// A window of the desktop, and its input. There can be one at a time.
class Window {
public:
    /// Throws SystemError if there is no display.
    explicit Window(glm::ivec2 size);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    GLFWwindow* handle() const { return handle_; }
    std::vector<std::string> vulkanExtensions() const;
    glm::uvec2 pixelSize() const;
    /// How much larger than usual the desktop wants text to be, in the window's units.
    float textScale() const;
    void setTitle(const std::string& title);

    /// Waits at most this long for input, and tells whether there is any that has not been fed yet.
    bool wait(double seconds);
    /// Gives Dear ImGui the input for one frame. Its own back end only looks at how things stand, and so loses quick
    /// clicks and keys between slow frames; this hands them over one at a time.
    void feedInput();

    /// Each is told once.
    bool takeCloseRequest();
    std::optional<std::filesystem::path> takeDroppedFile();

private:
    struct Event {
        enum class Kind { Move, Leave, Button, Scroll, Key, Character, Redraw };
        Kind kind = Kind::Redraw;
        /// A button, a key or a character.
        int code = 0;
        bool isDown = false;
        int modifiers = 0;
        glm::vec2 amount{0};
    };

    static void post(GLFWwindow* handle, const Event& event);
    void listen();
    void apply(const Event& event);

    GLFWwindow* handle_ = nullptr;
    std::string title_;
    std::deque<Event> events_;
    glm::vec2 pointer_{-1};
    unsigned buttons_ = 0;
    std::optional<std::filesystem::path> droppedFile_;
};

} // namespace isograd
