/* The signals that stop a run at a checkpoint. */
#pragma once

/* For the `signal` of faceflux_options: the first that has come, or 0. They are caught from the first call
 * on; before that, nothing has been written, and they end the program at once. */
int signals_first(void *context);
