add_subdirectory(deck)
add_subdirectory(results)
add_subdirectory(data)
add_subdirectory(parts)
