# Bundles ui/page into web_page.inc, which app/web_page.cpp includes. npm works on a copy in the build folder.
set(LUDEX_PAGE_FOLDER ${PROJECT_BINARY_DIR}/web)
set(page_text ${LUDEX_PAGE_FOLDER}/web_page.inc)
set_source_files_properties(app/web_page.cpp PROPERTIES INCLUDE_DIRECTORIES ${LUDEX_PAGE_FOLDER}
                                                        OBJECT_DEPENDS ${page_text})
find_program(NPM npm)
if(LUDEX_WEB_PAGE AND NOT NPM)
  message(WARNING "There is no npm, so `ludex web` will have no page. -DLUDEX_WEB_PAGE=OFF silences this.")
endif()
if(NOT LUDEX_WEB_PAGE OR NOT NPM)
  file(CONFIGURE OUTPUT ${page_text} CONTENT "")
  set(LUDEX_PAGE_FOLDER "")
  return()
endif()

file(GLOB page_sources CONFIGURE_DEPENDS ui/page/*.* ui/page/src/*.* ui/page/src/*/*.* tests/browser/*.ts
     tests/browser/*/*.ts docs/writing/*.md)
# Running cmake again makes it try again, as after a failed download.
file(WRITE ${LUDEX_PAGE_FOLDER}/configured "")
add_custom_command(OUTPUT ${LUDEX_PAGE_FOLDER}/bundled BYPRODUCTS ${page_text}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DFOLDER=${LUDEX_PAGE_FOLDER} -DNPM=${NPM}
          -DWITH_TOOLS=${LUDEX_TESTS} -DSTRICT=${LUDEX_WARNINGS_AS_ERRORS}
          -P ${PROJECT_SOURCE_DIR}/cmake/bundle_page.cmake
  COMMAND ${CMAKE_COMMAND} -E touch ${LUDEX_PAGE_FOLDER}/bundled
  DEPENDS ${page_sources} ${LUDEX_PAGE_FOLDER}/configured cmake/bundle_page.cmake
  COMMENT "Bundling the web page" VERBATIM)
target_sources(ludex_app PRIVATE ${LUDEX_PAGE_FOLDER}/bundled)
