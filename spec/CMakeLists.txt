# quoin_spec gives <cmqc.h> and its siblings, and "spec/reason.hpp".

# quoin_generate(MODULE OUTPUT...)
# Runs spec/generate/MODULE.py, whose one argument is the folder to write OUTPUTs in. It reads
# the tables, and any files in the list MODULE_inputs.
function(quoin_generate module)
    set(spec "${PROJECT_SOURCE_DIR}/spec")
    file(GLOB inputs CONFIGURE_DEPENDS "${spec}/*.tsv" "${spec}/generate/*.py")
    list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_BINARY_DIR}/" OUTPUT_VARIABLE outputs)
    add_custom_command(
        OUTPUT ${outputs}
        COMMAND Python3::Interpreter -B -m generate.${module} "${CMAKE_CURRENT_BINARY_DIR}"
        WORKING_DIRECTORY "${spec}"
        DEPENDS ${inputs} ${${module}_inputs}
        COMMENT "Generating ${module} from spec/"
        VERBATIM)
    # The target `generated` makes every generated file and compiles nothing, for ./dev lint.
    add_custom_target(generate_${module} DEPENDS ${outputs})
    add_dependencies(generated generate_${module})
endfunction()
add_custom_target(generated)

set(headers inc/cmqc.h inc/cmqxc.h inc/cmqcfc.h inc/cmqbc.h inc/cmqstrc.h inc/cmqpsc.h)
quoin_generate(headers ${headers})
quoin_generate(reasons src/spec/reason.hpp src/spec/reason.cpp)
quoin_generate(attributes src/spec/attributes.inc src/spec/default_objects.inc)
quoin_generate(advice src/spec/reason_advice.inc)
file(GLOB_RECURSE console_inputs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/console/public/*")
quoin_generate(console src/spec/console_files.inc)

add_library(quoin_spec STATIC "${CMAKE_CURRENT_BINARY_DIR}/src/spec/reason.cpp")
add_dependencies(quoin_spec generate_headers generate_reasons generate_attributes generate_advice)
target_include_directories(quoin_spec SYSTEM PUBLIC
    "${CMAKE_CURRENT_BINARY_DIR}/inc" "${CMAKE_CURRENT_BINARY_DIR}/src")

list(TRANSFORM headers PREPEND "${CMAKE_CURRENT_BINARY_DIR}/")
install(FILES ${headers} DESTINATION inc)
