quoin_tests(mover USES networked)
# The linker would give the store this file's copy of what grows a buffer, which it calls all the time.
set_source_files_properties(protocol_test.cpp PROPERTIES COMPILE_OPTIONS -O1)
