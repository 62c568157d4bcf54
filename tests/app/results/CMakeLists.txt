ff_add_test(test_results_files SOURCES test_files.c LIBRARIES ff_results)
ff_add_test(test_results_stepping SOURCES test_stepping.c LIBRARIES ff_app)
ff_add_test(test_results_queue SOURCES test_queue.c LIBRARIES ff_app)
