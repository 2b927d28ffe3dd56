#include "viewer/window/presenter.h"

#include "viewer/window/theme.h"

#include <glm/common.hpp>
#include <imgui_impl_glfw.h>
#include <imgui_impl_vulkan.h>

#include <array>

namespace isograd {
namespace {

constexpr VkImageSubresourceRange kWholeImage = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr VkImageSubresourceLayers kOnlyLayer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
constexpr VkClearColorValue kBackdrop = {{0.07F, 0.075F, 0.085F, 1}};

/// Makes transfers wait for all that came before, and gives the target the layout for them.
void prepareTransfer(VkCommandBuffer commands, VkImage target, VkImageLayout from) {
    const VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT};
    const VkImageMemoryBarrier image = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                        .oldLayout = from,
                                        .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .image = target,
                                        .subresourceRange = kWholeImage};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &memory, 0,
                         nullptr, 1, &image);
}

/// The back end has moved its render pass twice.
template <typename Info>
void startBackEnd(Info& info, VkRenderPass pass) {
    if constexpr (requires { info.PipelineInfoMain; }) {
        info.PipelineInfoMain.RenderPass = pass;
        ImGui_ImplVulkan_Init(&info);
    } else if constexpr (requires { info.RenderPass; }) {
        info.RenderPass = pass;
        ImGui_ImplVulkan_Init(&info);
    } else {
        ImGui_ImplVulkan_Init(&info, pass);
    }
}

/// How to scale a picture of floats. Vulkan does not promise that they can be filtered.
VkFilter scalingFilter(VkPhysicalDevice device) {
    VkFormatProperties floats;
    vkGetPhysicalDeviceFormatProperties(device, VK_FORMAT_R32G32B32A32_SFLOAT, &floats);
    const bool canFilter = (floats.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) != 0;
    return canFilter ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
}

} // namespace

Presenter::Presenter(Window& window, const Engine& engine)
    : window_(window), vulkan_(vulkanHandles(engine)), swapchain_(window, engine) {
    // For the fonts. Newer back ends keep several textures of them, and their samplers apart.
    constexpr uint32_t kEach = 16;
    const std::array<VkDescriptorPoolSize, 3> sizes = {{{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, kEach},
                                                        {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, kEach},
                                                        {VK_DESCRIPTOR_TYPE_SAMPLER, kEach}}};
    const VkDescriptorPoolCreateInfo descriptors = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                    .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                                    .maxSets = kEach * sizes.size(),
                                                    .poolSizeCount = sizes.size(),
                                                    .pPoolSizes = sizes.data()};
    checkVulkan(vkCreateDescriptorPool(vulkan_.device, &descriptors, nullptr, &descriptorPool_));
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = vulkan_.queueFamily};
    checkVulkan(vkCreateCommandPool(vulkan_.device, &pool, nullptr, &commandPool_));
    const VkCommandBufferAllocateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = commandPool_, .commandBufferCount = 1};
    checkVulkan(vkAllocateCommandBuffers(vulkan_.device, &buffer, &commands_));
    const VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    checkVulkan(vkCreateFence(vulkan_.device, &fence, nullptr, &done_));
    startImGui();
}

void Presenter::startImGui() {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    applyTheme(window_.textScale());
    ImGui_ImplGlfw_InitForVulkan(window_.handle(), false);
    ImGui_ImplVulkan_InitInfo info = {.Instance = vulkan_.instance,
                                      .PhysicalDevice = vulkan_.physicalDevice,
                                      .Device = vulkan_.device,
                                      .QueueFamily = vulkan_.queueFamily,
                                      .Queue = vulkan_.queue,
                                      .DescriptorPool = descriptorPool_,
                                      .MinImageCount = 2,
                                      .ImageCount = 2,
                                      .CheckVkResultFn = checkVulkan};
    startBackEnd(info, swapchain_.renderPass());
#if IMGUI_VERSION_NUM < 19000
    submit([&] { ImGui_ImplVulkan_CreateFontsTexture(commands_); });
    ImGui_ImplVulkan_DestroyFontUploadObjects();
#endif
}

Presenter::~Presenter() {
    ImGui_ImplVulkan_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    vkDestroyFence(vulkan_.device, done_, nullptr);
    vkDestroyCommandPool(vulkan_.device, commandPool_, nullptr);
    vkDestroyDescriptorPool(vulkan_.device, descriptorPool_, nullptr);
}

void Presenter::submit(const std::function<void()>& record, VkSemaphore signal) {
    checkVulkan(vkResetCommandPool(vulkan_.device, commandPool_, 0));
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    checkVulkan(vkBeginCommandBuffer(commands_, &begin));
    record();
    checkVulkan(vkEndCommandBuffer(commands_));
    const VkSubmitInfo work = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands_,
                               .signalSemaphoreCount = signal != VK_NULL_HANDLE ? 1U : 0U,
                               .pSignalSemaphores = &signal};
    {
        const std::scoped_lock lock(*vulkan_.queueMutex);
        checkVulkan(vkQueueSubmit(vulkan_.queue, 1, &work, done_));
    }
    checkVulkan(vkWaitForFences(vulkan_.device, 1, &done_, VK_TRUE, UINT64_MAX));
    checkVulkan(vkResetFences(vulkan_.device, 1, &done_));
}

void Presenter::beginFrame() {
    {
        const std::scoped_lock lock(*vulkan_.queueMutex); // Newer back ends upload fonts here, or while they draw.
        ImGui_ImplVulkan_NewFrame();
    }
    ImGui_ImplGlfw_NewFrame();
    window_.feedInput();
    // Frames come at any pace, and a key that is down for one slow frame has not been held.
    ImGui::GetIO().DeltaTime = std::min(ImGui::GetIO().DeltaTime, 0.08F);
    ImGui::NewFrame();
}

void Presenter::copyLayers(VkImage target, const std::vector<Layer>& layers) {
    prepareTransfer(commands_, target, VK_IMAGE_LAYOUT_UNDEFINED);
    vkCmdClearColorImage(commands_, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &kBackdrop, 1, &kWholeImage);
    prepareTransfer(commands_, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    const glm::vec2 extent(swapchain_.extent().width, swapchain_.extent().height);
    const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
    const auto toPixel = [&](glm::vec2 point) {
        return glm::ivec2(glm::clamp(glm::round(point * glm::vec2(scale.x, scale.y)), glm::vec2(0), extent));
    };
    for (const Layer& layer : layers) {
        const glm::ivec2 size(layer.picture.width, layer.picture.height);
        const glm::ivec2 low = toPixel(layer.place.corner);
        const glm::ivec2 high = toPixel(layer.place.corner + layer.place.size);
        if (size.x == 0 || low.x >= high.x || low.y >= high.y)
            continue;
        const VkImageBlit region = {
            kOnlyLayer, {{0, 0, 0}, {size.x, size.y, 1}}, kOnlyLayer, {{low.x, low.y, 0}, {high.x, high.y, 1}}};
        vkCmdBlitImage(commands_, vulkanImage(layer.picture), VK_IMAGE_LAYOUT_GENERAL, target,
                       VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region,
                       size == high - low ? VK_FILTER_NEAREST : scalingFilter(vulkan_.physicalDevice));
    }
}

bool Presenter::endFrame(const std::vector<Layer>& layers) {
    ImGui::Render();
    const Swapchain::Target* target = swapchain_.acquire();
    if (target == nullptr)
        return false;
    ImDrawData* controls = ImGui::GetDrawData();
    const VkExtent2D extent = swapchain_.extent();
    // The window may have been resized since the frame began.
    controls->DisplaySize = {static_cast<float>(extent.width) / controls->FramebufferScale.x,
                             static_cast<float>(extent.height) / controls->FramebufferScale.y};
    const VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                        .renderPass = swapchain_.renderPass(),
                                        .framebuffer = target->framebuffer,
                                        .renderArea = {{0, 0}, extent}};
    const auto record = [&] {
        copyLayers(target->image, layers);
        vkCmdBeginRenderPass(commands_, &pass, VK_SUBPASS_CONTENTS_INLINE);
        const std::scoped_lock lock(*vulkan_.queueMutex);
        ImGui_ImplVulkan_RenderDrawData(controls, commands_);
        vkCmdEndRenderPass(commands_);
    };
    submit(record, target->drawn);
    swapchain_.present(*target);
    return true;
}

} // namespace isograd
