# cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/show_config app.conf
cmake_minimum_required(VERSION 3.16)
project(QuoinKitExamples LANGUAGES C CXX)

find_package(Quoin 0.1 REQUIRED)

add_executable(show_config show_config.c)
target_link_libraries(show_config PRIVATE Quoin::kit)

add_executable(show_route show_route.cpp)
target_compile_features(show_route PRIVATE cxx_std_17)
target_link_libraries(show_route PRIVATE Quoin::kit)

add_executable(round_trip round_trip.cpp)
target_compile_features(round_trip PRIVATE cxx_std_17)
target_link_libraries(round_trip PRIVATE Quoin::kit)
