add_subdirectory(deck)
add_subdirectory(results)
