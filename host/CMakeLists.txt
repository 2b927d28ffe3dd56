# The layers, from the bottom up. Each may include only from those that it stands above.
isograd_layer(base     PUBLIC fmt::fmt isograd_glm nlohmann_json::nlohmann_json Threads::Threads
                       PRIVATE PkgConfig::xxhash ${CMAKE_DL_LIBS})
isograd_layer(gpu      ABOVE base PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
isograd_layer(compiler ABOVE base)
isograd_layer(image    ABOVE base PRIVATE PkgConfig::stb OpenEXR::OpenEXR ${CMAKE_DL_LIBS})
isograd_layer(scene    ABOVE compiler image PUBLIC PkgConfig::toml)
isograd_layer(program  ABOVE gpu scene)
isograd_layer(render   ABOVE program)
isograd_layer(check    ABOVE program)
isograd_layer(mesh     ABOVE program)
isograd_layer(fit      ABOVE render check mesh)

# Only this file knows where things are, so that moving the checkout recompiles nothing else.
set_property(SOURCE base/installation.cpp PROPERTY COMPILE_DEFINITIONS
    ISOGRAD_VERSION="${PROJECT_VERSION}"
    ISOGRAD_SLANG_VERSION="${ISOGRAD_SLANG_VERSION}"
    ISOGRAD_BINARY_DIR="${PROJECT_BINARY_DIR}")

# The build folder is laid out like an installed copy, so one rule finds the data and the compiler's worker in both.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/isograd)
foreach(folder slang examples)
    file(RELATIVE_PATH target ${PROJECT_BINARY_DIR}/share/isograd ${PROJECT_SOURCE_DIR}/${folder})
    file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/share/isograd/${folder} SYMBOLIC)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS compiler/worker/*.cpp)
add_executable(isograd_worker ${sources})
target_link_libraries(isograd_worker PRIVATE isograd_compiler isograd_slang)
set_target_properties(isograd_worker PROPERTIES OUTPUT_NAME isograd-slang BUILD_RPATH_USE_ORIGIN ON
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/isograd)
add_dependencies(isograd_scene isograd_worker)

if(ISOGRAD_BUILD_PROGRAM)
    isograd_layer(viewer ABOVE fit PRIVATE PkgConfig::imgui glfw Vulkan::Vulkan)

    file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
    isograd_layer_headers(cli headers)
    add_executable(isograd_cli ${sources})
    target_include_directories(isograd_cli PRIVATE ${headers})
    target_link_libraries(isograd_cli PRIVATE isograd_viewer CLI11::CLI11)
    set_target_properties(isograd_cli PROPERTIES OUTPUT_NAME isograd RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
