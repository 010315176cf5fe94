# A project that links the installed library. See docs/install.md.
cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)

find_package(tvmscript 0.1 REQUIRED)
add_executable(example main.cc)
target_link_libraries(example PRIVATE tvmscript::tvmscript)
