mesh:
  box:
    cells: [3, 1]
    to: [9, 3]
    jitter: 0
    shuffle: false
    from: [0, 0]
    shape: quad
  scale: 1
  refine: 0
model:
  name: shallow_water
  bed: {raster: /tmp/pond/ground.asc}
  gravity: 9.81
initial:
  level: 2 - 0.1 * x
  velocity: [0, 0]
boundaries:
  default: {type: wall}
time:
  steps: 3
output:
  every: 0
  fields: [depth, bed]
  precision: double
  checkpoint_seconds: 600
  directory: out/pond
title: pond
numerics:
  order: 2
  flux: hll
  limiter: barth_jespersen
  smoothing: 0.005
  integrator: rk2
  reduce: ordered
  cfl: 0.8
