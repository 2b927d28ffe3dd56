#pragma once

#include "isograd/engine.h"
#include "isograd/vulkan.h"
#include "viewer/window/window.h"

namespace isograd {

/// Throws SystemError unless a Vulkan call has succeeded.
void checkVulkan(VkResult result);

/// The images that a window shows, which hold sRGB codes, and a render pass that draws over what has been copied to
/// one.
class Swapchain {
public:
    struct Target {
        uint32_t index = 0;
        VkImage image = VK_NULL_HANDLE;
        VkImageView view = VK_NULL_HANDLE;
        VkFramebuffer framebuffer = VK_NULL_HANDLE;
        /// To signal when it is ready to be presented.
        VkSemaphore drawn = VK_NULL_HANDLE;
    };

    Swapchain(const Window& window, const Engine& engine);
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;
    ~Swapchain();

    /// It takes an image from being the destination of a transfer to being presentable.
    VkRenderPass renderPass() const { return renderPass_; }
    VkExtent2D extent() const { return extent_; }

    /// Waits for an image. Null if there is none for now, as while the window is resized or minimised.
    const Target* acquire();
    void present(const Target& target);

private:
    void chooseFormat();
    void createRenderPass();
    void rebuild();
    void addTarget(VkImage image);
    void destroyTargets();
    void destroy();

    const Window& window_;
    VulkanHandles vulkan_;
    VkSurfaceKHR surface_ = VK_NULL_HANDLE;
    VkSurfaceFormatKHR format_{};
    VkRenderPass renderPass_ = VK_NULL_HANDLE;
    VkFence acquired_ = VK_NULL_HANDLE;
    VkSwapchainKHR swapchain_ = VK_NULL_HANDLE;
    VkExtent2D extent_{};
    glm::uvec2 builtFor_{};
    bool isStale_ = true;
    std::vector<Target> targets_;
};

} // namespace isograd
