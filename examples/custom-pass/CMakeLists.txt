# A plugin, on an installed irpass:
#
#   cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
#   irpass --load-plugin build/clamp_sqrt.so -p 'clamp-sqrt(minimum=0.25)' shader.spv
cmake_minimum_required(VERSION 3.21)
project(custom_pass LANGUAGES CXX)

if(NOT TARGET irpass::irpass)
  find_package(irpass 0.1 REQUIRED)
endif()

add_library(clamp_sqrt MODULE clamp_sqrt.cpp)
target_link_libraries(clamp_sqrt PRIVATE irpass::irpass)
set_target_properties(clamp_sqrt PROPERTIES PREFIX "")
