add_subdirectory(deck)
add_subdirectory(results)
add_subdirectory(data)
