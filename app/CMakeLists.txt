add_subdirectory(text)
add_subdirectory(deck)
add_subdirectory(case)
