add_subdirectory(deck)
