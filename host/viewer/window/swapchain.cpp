#include "viewer/window/swapchain.h"

#include "isograd/error.h"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace isograd {
namespace {

/// Pictures are copied to the window's images, and the controls are drawn over them.
constexpr VkImageUsageFlags kUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

bool takesBlits(VkPhysicalDevice device, VkFormat format) {
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(device, format, &properties);
    return (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_BLIT_DST_BIT) != 0;
}

/// Opaque if it is offered, as that is the lowest bit. Every pixel's alpha is 1, so the others look the same.
VkCompositeAlphaFlagBitsKHR compositing(const VkSurfaceCapabilitiesKHR& limits) {
    return static_cast<VkCompositeAlphaFlagBitsKHR>(1U << std::countr_zero(limits.supportedCompositeAlpha));
}

} // namespace

void checkVulkan(VkResult result) {
    if (result < 0)
        throw SystemError(fmt::format("Vulkan failed with code {} while drawing the window", static_cast<int>(result)));
}

Swapchain::Swapchain(const Window& window, const Engine& engine) : window_(window), vulkan_(vulkanHandles(engine)) {
    try {
        checkVulkan(glfwCreateWindowSurface(vulkan_.instance, window.handle(), nullptr, &surface_));
        VkBool32 canPresent = VK_FALSE;
        vkGetPhysicalDeviceSurfaceSupportKHR(vulkan_.physicalDevice, vulkan_.queueFamily, surface_, &canPresent);
        if (canPresent == VK_FALSE)
            throw SystemError(engine.deviceName() + " cannot draw to this display; choose another with --device");
        chooseFormat();
        createRenderPass();
        const VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
        checkVulkan(vkCreateFence(vulkan_.device, &fence, nullptr, &acquired_));
    } catch (...) {
        destroy();
        throw;
    }
}

Swapchain::~Swapchain() {
    destroy();
}

void Swapchain::destroy() {
    destroyTargets();
    vkDestroySwapchainKHR(vulkan_.device, swapchain_, nullptr);
    vkDestroyFence(vulkan_.device, acquired_, nullptr);
    vkDestroyRenderPass(vulkan_.device, renderPass_, nullptr);
    vkDestroySurfaceKHR(vulkan_.instance, surface_, nullptr);
}

void Swapchain::chooseFormat() {
    uint32_t count = 0;
    vkGetPhysicalDeviceSurfaceFormatsKHR(vulkan_.physicalDevice, surface_, &count, nullptr);
    std::vector<VkSurfaceFormatKHR> formats(count);
    vkGetPhysicalDeviceSurfaceFormatsKHR(vulkan_.physicalDevice, surface_, &count, formats.data());
    const auto found = std::ranges::find_if(formats, [&](const VkSurfaceFormatKHR& each) {
        return each.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
               takesBlits(vulkan_.physicalDevice, each.format) &&
               (each.format == VK_FORMAT_B8G8R8A8_UNORM || each.format == VK_FORMAT_R8G8B8A8_UNORM ||
                each.format == VK_FORMAT_A2R10G10B10_UNORM_PACK32 || each.format == VK_FORMAT_A2B10G10R10_UNORM_PACK32);
    });
    if (found == formats.end())
        throw SystemError("the display has no format of 24 or 30 bits to which this device can copy a picture");
    format_ = *found;
}

void Swapchain::createRenderPass() {
    const VkAttachmentDescription attachment = {.format = format_.format,
                                                .samples = VK_SAMPLE_COUNT_1_BIT,
                                                .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                                .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                                .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                                .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                                .initialLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                                .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
    const VkSubpassDependency afterCopies = {.srcSubpass = VK_SUBPASS_EXTERNAL,
                                             .srcStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
                                             .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                             .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                             .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT |
                                                              VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    const VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = 1,
                                         .pAttachments = &attachment,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass,
                                         .dependencyCount = 1,
                                         .pDependencies = &afterCopies};
    checkVulkan(vkCreateRenderPass(vulkan_.device, &pass, nullptr, &renderPass_));
}

void Swapchain::rebuild() {
    VkSurfaceCapabilitiesKHR limits;
    checkVulkan(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(vulkan_.physicalDevice, surface_, &limits));
    if ((limits.supportedUsageFlags & kUsage) != kUsage)
        throw SystemError("this device cannot copy pictures to the display's images; choose another with --device");
    builtFor_ = window_.pixelSize();
    const VkExtent2D extent = {std::clamp(builtFor_.x, limits.minImageExtent.width, limits.maxImageExtent.width),
                               std::clamp(builtFor_.y, limits.minImageExtent.height, limits.maxImageExtent.height)};
    if (extent.width == 0 || extent.height == 0)
        return;

    destroyTargets();
    const VkSwapchainCreateInfoKHR request = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                              .surface = surface_,
                                              .minImageCount = limits.minImageCount,
                                              .imageFormat = format_.format,
                                              .imageColorSpace = format_.colorSpace,
                                              .imageExtent = extent,
                                              .imageArrayLayers = 1,
                                              .imageUsage = kUsage,
                                              .preTransform = limits.currentTransform,
                                              .compositeAlpha = compositing(limits),
                                              .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                              .clipped = VK_TRUE,
                                              .oldSwapchain = swapchain_};
    VkSwapchainKHR next = VK_NULL_HANDLE;
    checkVulkan(vkCreateSwapchainKHR(vulkan_.device, &request, nullptr, &next));
    vkDestroySwapchainKHR(vulkan_.device, swapchain_, nullptr);
    swapchain_ = next;
    extent_ = extent;

    uint32_t count = 0;
    vkGetSwapchainImagesKHR(vulkan_.device, swapchain_, &count, nullptr);
    std::vector<VkImage> images(count);
    vkGetSwapchainImagesKHR(vulkan_.device, swapchain_, &count, images.data());
    for (VkImage image : images)
        addTarget(image);
    isStale_ = false;
}

void Swapchain::addTarget(VkImage image) {
    Target& target = targets_.emplace_back(Target{static_cast<uint32_t>(targets_.size()), image});
    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = format_.format,
                                        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    checkVulkan(vkCreateImageView(vulkan_.device, &view, nullptr, &target.view));
    const VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                 .renderPass = renderPass_,
                                                 .attachmentCount = 1,
                                                 .pAttachments = &target.view,
                                                 .width = extent_.width,
                                                 .height = extent_.height,
                                                 .layers = 1};
    checkVulkan(vkCreateFramebuffer(vulkan_.device, &framebuffer, nullptr, &target.framebuffer));
    const VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    checkVulkan(vkCreateSemaphore(vulkan_.device, &semaphore, nullptr, &target.drawn));
}

void Swapchain::destroyTargets() {
    {
        const std::scoped_lock lock(*vulkan_.queueMutex);
        vkQueueWaitIdle(vulkan_.queue);
    }
    for (const Target& target : targets_) {
        vkDestroySemaphore(vulkan_.device, target.drawn, nullptr);
        vkDestroyFramebuffer(vulkan_.device, target.framebuffer, nullptr);
        vkDestroyImageView(vulkan_.device, target.view, nullptr);
    }
    targets_.clear();
}

const Swapchain::Target* Swapchain::acquire() {
    isStale_ |= builtFor_ != window_.pixelSize();
    if (isStale_)
        rebuild();
    if (isStale_)
        return nullptr;
    uint32_t index = 0;
    const VkResult result =
        vkAcquireNextImageKHR(vulkan_.device, swapchain_, UINT64_MAX, VK_NULL_HANDLE, acquired_, &index);
    isStale_ = result != VK_SUCCESS;
    if (result == VK_ERROR_OUT_OF_DATE_KHR)
        return nullptr;
    checkVulkan(result);
    checkVulkan(vkWaitForFences(vulkan_.device, 1, &acquired_, VK_TRUE, UINT64_MAX));
    checkVulkan(vkResetFences(vulkan_.device, 1, &acquired_));
    return &targets_[index];
}

void Swapchain::present(const Target& target) {
    const VkPresentInfoKHR request = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                      .waitSemaphoreCount = 1,
                                      .pWaitSemaphores = &target.drawn,
                                      .swapchainCount = 1,
                                      .pSwapchains = &swapchain_,
                                      .pImageIndices = &target.index};
    const std::scoped_lock lock(*vulkan_.queueMutex);
    const VkResult result = vkQueuePresentKHR(vulkan_.queue, &request);
    isStale_ |= result != VK_SUCCESS;
    if (result != VK_ERROR_OUT_OF_DATE_KHR)
        checkVulkan(result);
}

} // namespace isograd
