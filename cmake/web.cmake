# Compiles the files of web/ into SOURCE, which reads their list from web_files.inc.h.
function(scrim_embed_web source)
  set(folder ${PROJECT_SOURCE_DIR}/web)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS ${folder}/*.html ${folder}/*.css ${folder}/*.js ${folder}/*.svg)
  set(rows "")
  foreach(path IN LISTS paths)
    file(RELATIVE_PATH name ${folder} ${path})
    string(MAKE_C_IDENTIFIER web_${name} label)
    string(APPEND rows "WEB_FILE(${label}, \"${name}\")\n")
  endforeach()
  file(CONFIGURE OUTPUT web_files.inc.h CONTENT "${rows}" @ONLY)
  set_source_files_properties(${source} PROPERTIES
    COMPILE_DEFINITIONS SCRIM_WEB_FOLDER="${folder}"
    INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}
    OBJECT_DEPENDS "${paths}")
endfunction()
