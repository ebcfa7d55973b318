# The Python package's own libscrim: one file without a version in its name, since a wheel holds no links.
set_property(TARGET scrim_shared PROPERTY VERSION)
set_property(TARGET scrim_shared PROPERTY SOVERSION)
# Libraries outside the system's folders, such as Homebrew's, are looked for where they were found.
set_property(TARGET scrim_shared PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS scrim_shared LIBRARY DESTINATION scrim)
