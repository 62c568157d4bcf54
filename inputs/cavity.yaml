# A square of air stirred by its lid. The walls keep their temperature: adiabatic ones would heat up for ever.
title: Lid-driven cavity at Re 1000
mesh:
  box: {cells: [64, 64], from: [0, 0], to: [1, 1]}
constants: {lid_speed: 34, air_density: 1.2, wall_temperature: 288.15}
model:
  name: navier_stokes
  viscosity: air_density * lid_speed / 1000
initial: {density: air_density, temperature: wall_temperature}
boundaries:
  ymax: {type: wall, temperature: wall_temperature, velocity: [lid_speed, 0]}
  default: {type: wall, temperature: wall_temperature}
time:
  steady: {tolerance: 1e-6}
output:
  fields: [velocity, pressure, temperature, vorticity]
monitors:
  middle: {type: probe, at: [0.5, 0.5]}
