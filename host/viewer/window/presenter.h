#pragma once

#include "viewer/window/layer.h"
#include "viewer/window/swapchain.h"

#include <functional>

namespace isograd {

/// Runs Dear ImGui in a window, and puts each frame's pictures and controls on the screen.
class Presenter {
public:
    Presenter(Window& window, const Engine& engine);
    Presenter(const Presenter&) = delete;
    Presenter& operator=(const Presenter&) = delete;
    ~Presenter();

    /// Controls are described between this and `endFrame`.
    void beginFrame();
    /// Returns false if the window could not take the frame.
    bool endFrame(const std::vector<Layer>& layers);

private:
    void startImGui();
    /// Waits for the commands to finish, so that nothing they use has to be kept.
    void submit(const std::function<void()>& record, VkSemaphore signal = VK_NULL_HANDLE);
    void copyLayers(VkImage target, const std::vector<Layer>& layers);

    Window& window_;
    VulkanHandles vulkan_;
    Swapchain swapchain_;
    VkDescriptorPool descriptorPool_ = VK_NULL_HANDLE;
    VkCommandPool commandPool_ = VK_NULL_HANDLE;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    VkFence done_ = VK_NULL_HANDLE;
};

} // namespace isograd
