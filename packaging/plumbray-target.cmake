# Defines plumbray::plumbray. The import library is empty except on Windows.
function(plumbray_import_target headers library import_library)
  add_library(plumbray::plumbray SHARED IMPORTED GLOBAL)
  set_target_properties(plumbray::plumbray PROPERTIES
    IMPORTED_LOCATION "${library}"
    IMPORTED_IMPLIB "${import_library}"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}"
    INTERFACE_COMPILE_FEATURES cxx_std_17)
endfunction()
