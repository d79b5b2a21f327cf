cmake_minimum_required(VERSION 3.21)
project(recompiler LANGUAGES CXX)

if(NOT TARGET irpass::irpass)
  find_package(irpass 0.1 REQUIRED)
endif()

add_library(pica STATIC pica.cpp)
target_include_directories(pica PUBLIC .)
target_link_libraries(pica PUBLIC irpass::irpass)

add_executable(pica_recompiler main.cpp)
target_link_libraries(pica_recompiler PRIVATE pica)
