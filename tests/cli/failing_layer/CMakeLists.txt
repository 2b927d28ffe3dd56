add_library(failing_layer MODULE layer.cpp)
target_link_libraries(failing_layer PRIVATE Vulkan::Headers)
configure_file(layer.json layer.json COPYONLY)
