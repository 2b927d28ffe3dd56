# The layers, from the bottom up. Each may include only from those that it stands above.
# All use the public headers' plain types.
add_library(isograd_public_headers INTERFACE)
target_include_directories(isograd_public_headers INTERFACE ${PROJECT_SOURCE_DIR}/include)
isograd_layer(base     PUBLIC isograd_public_headers fmt::fmt isograd_glm nlohmann_json::nlohmann_json Threads::Threads
                       PRIVATE PkgConfig::xxhash)
isograd_layer(platform ABOVE base PRIVATE ${CMAKE_DL_LIBS})
isograd_layer(gpu      ABOVE platform PRIVATE Vulkan::Headers SPIRV-Headers::SPIRV-Headers ${CMAKE_DL_LIBS})
isograd_layer(compiler ABOVE platform)
isograd_layer(glsl     ABOVE compiler PUBLIC SPIRV-Headers::SPIRV-Headers
                       PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
isograd_layer(image    ABOVE platform PRIVATE PkgConfig::stb OpenEXR::OpenEXR GIF::GIF PkgConfig::codecs)
isograd_layer(geometry ABOVE base)
isograd_layer(scene    ABOVE compiler geometry image PRIVATE PkgConfig::toml)
isograd_layer(io       ABOVE scene PRIVATE PkgConfig::toml isograd_mesh_formats)
isograd_layer(codegen  ABOVE scene)
isograd_layer(linking  ABOVE codegen PUBLIC SPIRV-Headers::SPIRV-Headers PRIVATE SPIRV-Tools-static)
isograd_layer(program  ABOVE gpu linking)
isograd_layer(render   ABOVE program io)
isograd_layer(check    ABOVE program io)
isograd_layer(export   ABOVE program)
isograd_layer(mesh     ABOVE program PRIVATE Eigen3::Eigen)
isograd_layer(diff     ABOVE render)
isograd_layer(optimize ABOVE diff PRIVATE Eigen3::Eigen)
isograd_layer(farm     ABOVE render)
isograd_layer(live     ABOVE render)
isograd_layer(api      ABOVE check export farm live mesh optimize PRIVATE Vulkan::Headers)

# isograd::isograd is all of the above behind the headers in include/isograd. As a shared library it asks its users for
# none of its own dependencies, and finds its data from its own place.
add_library(isograd_library SHARED $<TARGET_OBJECTS:isograd_api>)
add_library(isograd::isograd ALIAS isograd_library)
target_link_libraries(isograd_library PRIVATE isograd_api)
# The layers below the public headers are no part of the promise, so their symbols stay inside.
target_link_options(isograd_library PRIVATE LINKER:--exclude-libs,ALL)
target_include_directories(isograd_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(isograd_library INTERFACE cxx_std_20)
set_target_properties(isograd_library PROPERTIES OUTPUT_NAME isograd EXPORT_NAME isograd
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# Only this file knows where things are, so that moving the checkout recompiles nothing else.
set_property(SOURCE platform/installation.cpp PROPERTY COMPILE_DEFINITIONS
    ISOGRAD_VERSION="${PROJECT_VERSION}"
    ISOGRAD_SLANG_VERSION="${ISOGRAD_SLANG_VERSION}"
    ISOGRAD_BINARY_DIR="${PROJECT_BINARY_DIR}")

# What the cache holds depends on Slang's version and on the compiler layer's own code, so both are part of every key.
file(GLOB_RECURSE sources compiler/*.h compiler/*.cpp glsl/*.h glsl/*.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(compiler_hash ${ISOGRAD_SLANG_VERSION})
foreach(source IN LISTS sources)
    file(SHA1 ${source} source_hash)
    string(SHA1 compiler_hash ${compiler_hash}${source_hash})
endforeach()
set_property(SOURCE compiler/outcome_cache.cpp PROPERTY COMPILE_DEFINITIONS ISOGRAD_COMPILER_HASH="${compiler_hash}")

# The build folder is laid out like an installed copy, so one rule finds the data and the compiler's worker in both.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/isograd)
foreach(folder slang examples)
    file(RELATIVE_PATH target ${PROJECT_BINARY_DIR}/share/isograd ${PROJECT_SOURCE_DIR}/${folder})
    file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/share/isograd/${folder} SYMBOLIC)
endforeach()
configure_file(${ISOGRAD_FONT} ${PROJECT_BINARY_DIR}/share/isograd/fonts/DejaVuSans.ttf COPYONLY)

file(GLOB sources CONFIGURE_DEPENDS compiler/worker/*.cpp)
add_executable(isograd_worker ${sources})
target_link_libraries(isograd_worker PRIVATE isograd_glsl isograd_slang SPIRV-Headers::SPIRV-Headers SPIRV-Tools-opt)
set_target_properties(isograd_worker PROPERTIES OUTPUT_NAME isograd-slang BUILD_RPATH_USE_ORIGIN ON INSTALL_RPATH $ORIGIN
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/isograd)

add_executable(isograd_precompile precompile/main.cpp)
target_link_libraries(isograd_precompile PRIVATE isograd_linking)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/slang/*.slang)
add_custom_command(OUTPUT precompiled.stamp COMMENT "Precompiling the Slang library and the kernels"
    COMMAND isograd_precompile COMMAND ${CMAKE_COMMAND} -E touch precompiled.stamp
    DEPENDS isograd_worker isograd_precompile ${sources})
add_custom_target(isograd_precompiled DEPENDS precompiled.stamp)
add_dependencies(isograd_program isograd_precompiled)

if(ISOGRAD_BUILD_PROGRAM)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS viewer/*.cpp)
    add_library(isograd_viewer STATIC ${sources})
    isograd_client(isograd_viewer viewer)
    target_compile_definitions(isograd_viewer PRIVATE GLFW_INCLUDE_NONE GLFW_INCLUDE_VULKAN)
    target_link_libraries(isograd_viewer PUBLIC isograd_glm PRIVATE fmt::fmt isograd_imgui glfw Vulkan::Vulkan)

    file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
    add_executable(isograd_cli ${sources})
    isograd_client(isograd_cli cli)
    target_link_libraries(isograd_cli PRIVATE isograd_viewer fmt::fmt nlohmann_json::nlohmann_json CLI11::CLI11)
    set_target_properties(isograd_cli PROPERTIES OUTPUT_NAME isograd RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

if(ISOGRAD_BUILD_PYTHON)
    add_subdirectory(python)
endif()

# glslang is built without RTTI, which this check needs.
target_compile_options(isograd_glsl PRIVATE $<$<BOOL:${ISOGRAD_SANITIZE}>:-fno-sanitize=vptr>)
