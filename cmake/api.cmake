# The public library. It holds every object behind it, so that one archive is all there is to install.
file(GLOB api_sources CONFIGURE_DEPENDS api/*.cpp)
add_library(ludex_api STATIC ${api_sources} $<TARGET_OBJECTS:ludex_match> $<TARGET_OBJECTS:ludex_search>
                             $<TARGET_OBJECTS:ludex_interpreter> $<TARGET_OBJECTS:ludex_gdl>
                             $<TARGET_OBJECTS:ludex_base>)
ludex_group_by_folder(ludex_api)
ludex_use_option_set(ludex_api cold)
add_library(ludex::ludex ALIAS ludex_api)
set_target_properties(ludex_api PROPERTIES OUTPUT_NAME ludex EXPORT_NAME ludex)
target_compile_features(ludex_api PUBLIC cxx_std_20)
target_sources(ludex_api PUBLIC FILE_SET HEADERS BASE_DIRS api/include
               FILES api/include/ludex/agent.h api/include/ludex/game.h api/include/ludex/match.h)
target_compile_definitions(ludex_api INTERFACE
  "$<BUILD_INTERFACE:LUDEX_RULESETS=\"${PROJECT_SOURCE_DIR}/rulesets\">"
  "$<INSTALL_INTERFACE:LUDEX_RULESETS=\"$<INSTALL_PREFIX>/${LUDEX_DATA_FOLDER}/rulesets\">")
# The other packages are only headers.
target_link_libraries(ludex_api PRIVATE $<BUILD_INTERFACE:ludex_match> Threads::Threads fmt::fmt asmjit::asmjit
                                        absl::flat_hash_map absl::flat_hash_set ${CADICAL_LIBRARY}
                                        ${UTF8PROC_LIBRARY} ${CSV_LIBRARY} ${GZIP_LIBRARY})
