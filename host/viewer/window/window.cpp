#include "viewer/window/window.h"

#include "isograd/error.h"
#include "viewer/window/input.h"

#include <imgui.h>

#include <utility>

namespace isograd {
namespace {

constexpr glm::ivec2 kLeastSize{480, 320};

[[noreturn]] void failToOpen() {
    const char* reason = nullptr;
    glfwGetError(&reason);
    const std::string message = std::string("there is no display to open a window on (") +
                                (reason != nullptr ? reason : "no reason given") +
                                "). `isograd render` makes pictures without one";
    glfwTerminate();
    throw SystemError(message);
}

/// GLFW names keys by their places on an American keyboard, and shortcuts go by the letters on them.
int keyAsLabelled(int key, int scancode) {
    const char* name = glfwGetKeyName(key, scancode);
    const bool isLetter = name != nullptr && name[0] >= 'a' && name[0] <= 'z';
    return isLetter ? GLFW_KEY_A + (name[0] - 'a') : key;
}

/// The modifiers of a modifier key's own event are those from before it.
int modifierOf(int key) {
    if (key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT)
        return GLFW_MOD_SHIFT;
    if (key == GLFW_KEY_LEFT_CONTROL || key == GLFW_KEY_RIGHT_CONTROL)
        return GLFW_MOD_CONTROL;
    return key == GLFW_KEY_LEFT_ALT || key == GLFW_KEY_RIGHT_ALT ? GLFW_MOD_ALT : 0;
}

Window& windowOf(GLFWwindow* handle) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(handle));
}

} // namespace

Window::Window(glm::ivec2 size) {
    if (glfwInit() == GLFW_FALSE)
        failToOpen();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    handle_ = glfwCreateWindow(size.x, size.y, "isograd", nullptr, nullptr);
    if (handle_ == nullptr)
        failToOpen();
    glfwSetWindowSizeLimits(handle_, kLeastSize.x, kLeastSize.y, GLFW_DONT_CARE, GLFW_DONT_CARE);
    listen();
}

Window::~Window() {
    glfwTerminate();
}

void Window::post(GLFWwindow* handle, const Event& event) {
    windowOf(handle).events_.push_back(event);
}

void Window::listen() {
    using Kind = Event::Kind;
    glfwSetWindowUserPointer(handle_, this);
    glfwSetCursorPosCallback(handle_, [](GLFWwindow* handle, double x, double y) {
        post(handle, {.kind = Kind::Move, .amount = {x, y}});
    });
    glfwSetCursorEnterCallback(handle_, [](GLFWwindow* handle, int hasEntered) {
        if (hasEntered == GLFW_FALSE)
            post(handle, {.kind = Kind::Leave});
    });
    glfwSetScrollCallback(handle_, [](GLFWwindow* handle, double x, double y) {
        post(handle, {.kind = Kind::Scroll, .amount = {x, y}});
    });
    glfwSetMouseButtonCallback(handle_, [](GLFWwindow* handle, int button, int action, int modifiers) {
        post(handle, {Kind::Button, button, action == GLFW_PRESS, modifiers});
    });
    glfwSetKeyCallback(handle_, [](GLFWwindow* handle, int key, int scancode, int action, int modifiers) {
        if (key == GLFW_KEY_UNKNOWN || action == GLFW_REPEAT)
            return;
        const bool isDown = action == GLFW_PRESS;
        modifiers = isDown ? modifiers | modifierOf(key) : modifiers & ~modifierOf(key);
        post(handle, {Kind::Key, keyAsLabelled(key, scancode), isDown, modifiers});
    });
    glfwSetCharCallback(handle_, [](GLFWwindow* handle, unsigned character) {
        post(handle, {Kind::Character, static_cast<int>(character)});
    });
    glfwSetDropCallback(handle_, [](GLFWwindow* handle, int, const char** paths) {
        windowOf(handle).droppedFile_ = paths[0];
        post(handle, {});
    });
    glfwSetFramebufferSizeCallback(handle_, [](GLFWwindow* handle, int, int) { post(handle, {}); });
    glfwSetWindowRefreshCallback(handle_, [](GLFWwindow* handle) { post(handle, {}); });
    glfwSetWindowCloseCallback(handle_, [](GLFWwindow* handle) { post(handle, {}); });
}

std::vector<std::string> Window::vulkanExtensions() const {
    uint32_t count = 0;
    const char** names = glfwGetRequiredInstanceExtensions(&count);
    if (names == nullptr)
        throw SystemError("no Vulkan driver can draw to this display; on Debian, install mesa-vulkan-drivers");
    return {names, names + count};
}

glm::uvec2 Window::pixelSize() const {
    glm::ivec2 size;
    glfwGetFramebufferSize(handle_, &size.x, &size.y);
    return size;
}

float Window::textScale() const {
    float scale = 1;
    int width = 0;
    glfwGetWindowContentScale(handle_, &scale, nullptr);
    glfwGetWindowSize(handle_, &width, nullptr);
    return std::max(1.0F, scale * static_cast<float>(width) / static_cast<float>(std::max(pixelSize().x, 1U)));
}

void Window::setTitle(const std::string& title) {
    if (std::exchange(title_, title) != title)
        glfwSetWindowTitle(handle_, title.c_str());
}

bool Window::wait(double seconds) {
    if (events_.empty() && seconds > 0)
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
    return !events_.empty();
}

void Window::feedInput() {
    // A frame gets any run of moves, scrolls or characters, or else one press or release.
    std::optional<Event::Kind> fed;
    while (!events_.empty()) {
        const Event event = events_.front();
        if (event.kind != Event::Kind::Redraw) {
            if (fed && (fed != event.kind || fed == Event::Kind::Button || fed == Event::Kind::Key))
                break;
            fed = event.kind;
        }
        apply(event);
        events_.pop_front();
    }
    feedPointer(pointer_, buttons_);
}

void Window::apply(const Event& event) {
    switch (event.kind) {
    case Event::Kind::Move:
        pointer_ = event.amount;
        break;
    case Event::Kind::Leave:
        if (buttons_ == 0) // A drag goes on outside the window.
            pointer_ = glm::vec2(-1);
        break;
    case Event::Kind::Button:
        buttons_ = event.isDown ? buttons_ | 1U << event.code : buttons_ & ~(1U << event.code);
        feedModifiers(event.modifiers);
        break;
    case Event::Kind::Scroll:
        feedScroll(event.amount);
        break;
    case Event::Kind::Key:
        feedKey(event.code, event.isDown);
        feedModifiers(event.modifiers);
        break;
    case Event::Kind::Character:
        ImGui::GetIO().AddInputCharacter(static_cast<unsigned>(event.code));
        break;
    case Event::Kind::Redraw:
        break;
    }
}

bool Window::takeCloseRequest() {
    const bool isRequested = glfwWindowShouldClose(handle_) == GLFW_TRUE;
    glfwSetWindowShouldClose(handle_, GLFW_FALSE);
    return isRequested;
}

std::optional<std::filesystem::path> Window::takeDroppedFile() {
    return std::exchange(droppedFile_, std::nullopt);
}

} // namespace isograd
