title: Results of format version 1
mesh:
  box:
    cells: [4, 1]
    jitter: 0
    shuffle: false
    from: [0, 0]
    to: [1, 1]
    shape: quad
  scale: 1
  refine: 0
model:
  name: euler
  gamma: 1.4
  gas_constant: 287.058
initial:
  density: "if(x < 0.5, 1, 0.125)"
  pressure: "if(x < 0.5, 1, 0.1)"
  velocity: [0, 0]
boundaries:
  default: {type: slip_wall}
numerics:
  order: 2
  flux: hllc
  limiter: venkatakrishnan
  smoothing: 0.005
  integrator: rk2
  reduce: ordered
  low_mach: false
  cfl: 0.8
time:
  steps: 2
output:
  every: 2
  precision: double
  checkpoint_seconds: 600
  directory: out/deck
  fields: [density, velocity, pressure]
