#include "gpu/state.h"
#include "isograd/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace isograd {
namespace {

constexpr const char* kValidationLayer = "VK_LAYER_KHRONOS_validation";
constexpr const char* kNoDriver =
    "found no Vulkan driver. Install your GPU's driver, or Mesa's software one: on Debian "
    "and Ubuntu, `sudo apt install mesa-vulkan-drivers libvulkan1`";

struct ValidationLog {
    std::mutex mutex;
    std::vector<std::string> messages;
};

ValidationLog& validationLog() {
    static auto* log = new ValidationLog; // Never destroyed: a static Device may report while the process exits.
    return *log;
}

/// Older headers declare the callback with Vulkan's C types, and newer ones with those of Vulkan-Hpp.
template <typename Severity, typename Type, typename Data>
VKAPI_ATTR VkBool32 VKAPI_CALL logMessage(Severity /*severity*/, Type /*type*/, const Data* data, void* /*user*/) {
    const std::scoped_lock lock(validationLog().mutex);
    validationLog().messages.emplace_back(data->pMessage);
    return VK_FALSE;
}

bool environmentAsksForValidation() {
    const char* value = std::getenv("ISOGRAD_VALIDATE");
    return value != nullptr && std::string_view(value) == "1";
}

vk::raii::Instance createInstance(const vk::raii::Context& loader, const DeviceOptions& options, bool validate) {
    std::vector<const char*> extensions;
    extensions.reserve(options.windowExtensions.size() + 1);
    for (const std::string& name : options.windowExtensions)
        extensions.push_back(name.c_str());
    if (validate)
        extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);

    const vk::ApplicationInfo application = {.pEngineName = "isograd", .apiVersion = VK_API_VERSION_1_2};
    try {
        return {loader, vk::InstanceCreateInfo{.pApplicationInfo = &application,
                                               .enabledLayerCount = validate ? 1U : 0U,
                                               .ppEnabledLayerNames = &kValidationLayer,
                                               .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                               .ppEnabledExtensionNames = extensions.data()}};
    } catch (const vk::LayerNotPresentError&) {
        throw SystemError("validation needs the Vulkan validation layers: on Debian, vulkan-validationlayers");
    } catch (const vk::SystemError&) {
        throw SystemError(kNoDriver);
    }
}

std::string describeKind(vk::PhysicalDeviceType type) {
    switch (type) {
    case vk::PhysicalDeviceType::eDiscreteGpu:
        return "discrete GPU";
    case vk::PhysicalDeviceType::eIntegratedGpu:
        return "integrated GPU";
    case vk::PhysicalDeviceType::eVirtualGpu:
        return "virtual GPU";
    case vk::PhysicalDeviceType::eCpu:
        return "software";
    default:
        return "other";
    }
}

bool hasExtension(const vk::raii::PhysicalDevice& device, std::string_view name) {
    return std::ranges::any_of(device.enumerateDeviceExtensionProperties(),
                               [&](const auto& extension) { return extension.extensionName.data() == name; });
}

bool hasFloatAtomics(const vk::raii::PhysicalDevice& device) {
    using Features = vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT;
    return hasExtension(device, VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME) &&
           device.getFeatures2<vk::PhysicalDeviceFeatures2, Features>().get<Features>().shaderBufferFloat32AtomicAdd;
}

bool hasPipelineRobustness(const vk::raii::PhysicalDevice& device) {
    using Features = vk::PhysicalDevicePipelineRobustnessFeaturesEXT;
    return hasExtension(device, VK_EXT_PIPELINE_ROBUSTNESS_EXTENSION_NAME) &&
           device.getFeatures2<vk::PhysicalDeviceFeatures2, Features>().get<Features>().pipelineRobustness;
}

void addCudaNames(const vk::raii::PhysicalDevice& device, DeviceInfo& info) {
    using Bus = vk::PhysicalDevicePCIBusInfoPropertiesEXT;
    const auto chain = device.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceIDProperties, Bus>();
    info.cudaUuid = "GPU";
    for (int i = 0; const uint8_t byte : chain.get<vk::PhysicalDeviceIDProperties>().deviceUUID) {
        info.cudaUuid += fmt::format("{}{:02x}", i == 0 || i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", byte);
        ++i;
    }
    const Bus& bus = chain.get<Bus>();
    info.pciAddress = fmt::format("{:04x}:{:02x}:{:02x}.{}", bus.pciDomain, bus.pciBus, bus.pciDevice, bus.pciFunction);
}

DeviceInfo describe(const vk::raii::PhysicalDevice& device, int index) {
    const vk::PhysicalDeviceProperties properties = device.getProperties();
    const vk::PhysicalDeviceLimits& limits = properties.limits;
    const uint32_t version = properties.apiVersion;
    DeviceInfo info = {.index = index,
                       .name = properties.deviceName.data(),
                       .kind = describeKind(properties.deviceType),
                       .vulkanVersion =
                           fmt::format("{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version)),
                       .isSoftware = properties.deviceType == vk::PhysicalDeviceType::eCpu,
                       .maxStorageBufferRange = limits.maxStorageBufferRange,
                       .storageBufferAlignment = static_cast<uint32_t>(limits.minStorageBufferOffsetAlignment),
                       .maxPushConstantBytes = limits.maxPushConstantsSize,
                       .maxGroupThreads = limits.maxComputeWorkGroupInvocations,
                       .maxImageSize = limits.maxImageDimension2D};
    if (version < VK_API_VERSION_1_2) {
        info.whyUnusable = "its driver is older than Vulkan 1.2";
        return info;
    }

    const auto chain = device.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan11Properties,
                                             vk::PhysicalDeviceVulkan12Properties>();
    const auto& driver = chain.get<vk::PhysicalDeviceVulkan12Properties>();
    info.driver = fmt::format("{} {}", driver.driverName.data(), driver.driverInfo.data());
    info.hasFloatAtomics = hasFloatAtomics(device);
    info.hasPipelineRobustness = hasPipelineRobustness(device);
    using Features = vk::PhysicalDeviceVulkan12Features;
    info.hasBufferAddresses =
        device.getFeatures2<vk::PhysicalDeviceFeatures2, Features>().get<Features>().bufferDeviceAddress == VK_TRUE;
    using Subgroup = vk::SubgroupFeatureFlagBits;
    const vk::SubgroupFeatureFlags sums = Subgroup::eVote | Subgroup::eArithmetic;
    info.hasSubgroupSums =
        (chain.get<vk::PhysicalDeviceVulkan11Properties>().subgroupSupportedOperations & sums) == sums;
    info.preservesNan = driver.shaderSignedZeroInfNanPreserveFloat32 == VK_TRUE;
    if (driver.driverID == vk::DriverId::eNvidiaProprietary && hasExtension(device, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME))
        addCudaNames(device, info);

    const vk::PhysicalDeviceMemoryProperties memory = device.getMemoryProperties();
    for (uint32_t i = 0; i < memory.memoryHeapCount; ++i)
        if (memory.memoryHeaps[i].flags & vk::MemoryHeapFlagBits::eDeviceLocal)
            info.memoryBytes = std::max(info.memoryBytes, memory.memoryHeaps[i].size);
    return info;
}

} // namespace

Instance::Instance(const DeviceOptions& options) {
    try {
        loader.emplace();
    } catch (const std::runtime_error&) {
        throw SystemError(kNoDriver);
    }
    const bool validate = options.validate || environmentAsksForValidation();
    handle = createInstance(*loader, options, validate);
    if (validate) {
        using Severity = vk::DebugUtilsMessageSeverityFlagBitsEXT;
        using Type = vk::DebugUtilsMessageTypeFlagBitsEXT;
        messenger = handle.createDebugUtilsMessengerEXT({.messageSeverity = Severity::eWarning | Severity::eError,
                                                         .messageType = Type::eValidation,
                                                         .pfnUserCallback = logMessage});
    }

    try {
        physicalDevices = handle.enumeratePhysicalDevices();
    } catch (const vk::SystemError&) {
        throw SystemError(kNoDriver);
    }
    for (const vk::raii::PhysicalDevice& device : physicalDevices)
        devices.push_back(describe(device, static_cast<int>(devices.size())));
    if (devices.empty())
        throw SystemError(kNoDriver);
    if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES"))
        withholdOthers(devices, visible);
}

std::vector<DeviceInfo> listDevices() {
    return translatingErrors("listing devices", [] { return Instance({}).devices; });
}

std::vector<std::string> takeValidationMessages() {
    const std::scoped_lock lock(validationLog().mutex);
    return std::exchange(validationLog().messages, {});
}

} // namespace isograd
