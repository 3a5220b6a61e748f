# The load generators that `./dev bench` runs. They are not installed.

add_compile_options(-Wconversion)

add_library(bench_workload STATIC drivers/loopback.cpp drivers/workload.cpp)
target_include_directories(bench_workload PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(bench_workload PUBLIC fmt::fmt Threads::Threads)

add_library(bench_mqi STATIC drivers/mqi.cpp)
target_link_libraries(bench_mqi PUBLIC bench_workload quoin_spec mqm)

add_executable(bench_mqi_round_trips drivers/mqi_round_trips.cpp)
target_link_libraries(bench_mqi_round_trips PRIVATE bench_mqi)

add_executable(bench_chained_round_trips drivers/chained_round_trips.cpp)
target_link_libraries(bench_chained_round_trips PRIVATE bench_mqi libquoin)

add_executable(bench_mqi_flow drivers/mqi_flow.cpp)
target_link_libraries(bench_mqi_flow PRIVATE bench_mqi)

add_executable(bench_mqi_spread drivers/mqi_spread.cpp)
target_link_libraries(bench_mqi_spread PRIVATE bench_mqi)

add_executable(bench_mqi_opens drivers/mqi_opens.cpp)
target_link_libraries(bench_mqi_opens PRIVATE bench_mqi)

add_executable(bench_mqi_scale drivers/mqi_scale.cpp)
target_link_libraries(bench_mqi_scale PRIVATE bench_mqi)

add_executable(bench_mqi_probe drivers/mqi_probe.cpp)
target_link_libraries(bench_mqi_probe PRIVATE bench_mqi)

add_executable(bench_mqi_steady drivers/mqi_steady.cpp)
target_link_libraries(bench_mqi_steady PRIVATE bench_mqi)

add_library(bench_slow_sync MODULE drivers/slow_sync.cpp)
set_target_properties(bench_slow_sync PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(bench_delaying_relay drivers/delaying_relay.cpp)
target_link_libraries(bench_delaying_relay PRIVATE bench_workload)

add_executable(bench_compression drivers/compression.cpp)
target_link_libraries(bench_compression PRIVATE quoin_wire fmt::fmt)

find_library(RABBITMQ_LIBRARY rabbitmq REQUIRED)
add_executable(bench_amqp_round_trips drivers/amqp_round_trips.cpp)
target_link_libraries(bench_amqp_round_trips PRIVATE bench_workload "${RABBITMQ_LIBRARY}")

find_library(HIREDIS_LIBRARY hiredis REQUIRED)
add_executable(bench_valkey_round_trips drivers/valkey_round_trips.cpp)
target_link_libraries(bench_valkey_round_trips PRIVATE bench_workload "${HIREDIS_LIBRARY}")

add_executable(bench_nats_round_trips drivers/nats_round_trips.cpp)
target_link_libraries(bench_nats_round_trips PRIVATE bench_workload)

add_executable(bench_floor_round_trips drivers/floor_round_trips.cpp)
target_link_libraries(bench_floor_round_trips PRIVATE bench_workload)

add_executable(bench_floor_server drivers/floor_server.cpp)
target_link_libraries(bench_floor_server PRIVATE bench_workload)
