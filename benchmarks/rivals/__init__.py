"""faceflux beside other solvers, on one core and the same mesh."""
