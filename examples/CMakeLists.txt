foreach(example quickstart policy own_kernel)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE ccc::compiled)
endforeach()

if(CCC_BUILD_TESTS)
  add_test(NAME quickstart COMMAND quickstart)
  set_tests_properties(quickstart PROPERTIES PASS_REGULAR_EXPRESSION "ccc = 0.5926, p = 0.001\n499500 pairs")
  add_test(NAME policy COMMAND policy)
  add_test(NAME own_kernel COMMAND own_kernel)
  set_tests_properties(own_kernel PROPERTIES PASS_REGULAR_EXPRESSION "lag 7: 1.000")
endif()

if(TARGET ccc_cli)
  add_custom_target(demo
    COMMAND ccc_cli info
    COMMAND ccc_cli pairs data/all_top400.tsv --top 10
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} USES_TERMINAL)
endif()
