/* `faceflux bench`: measures this machine. */
#ifndef FF_APP_BENCH_BENCH_H
#define FF_APP_BENCH_BENCH_H

#include "app/commands/arguments.h"

ff_status command_bench(const ff_arguments *arguments, int *verdict, ff_error *error);

#endif
