/* The vector widths that this processor runs. */
#ifndef FF_SOLVER_CPU_TARGETS_H
#define FF_SOLVER_CPU_TARGETS_H

/* The widest first, ending with NULL. */
const char *const *cpu_targets(void);

#endif
