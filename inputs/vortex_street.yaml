# Vortices shed by a cylinder. Its diameter, the speed and the density are 1, so the frequency of the lift is the
# Strouhal number, about 0.165.
title: Vortex street at Re 100
mesh: {file: cylinder.msh}
constants: {mach_number: 0.2}
model:
  name: navier_stokes
  viscosity: 1 / 100
initial:
  density: 1
  pressure: 1 / (1.4 * mach_number^2)
  # A sideways gust behind the cylinder saves the long wait for the wake to lose its symmetry.
  velocity: [1, 0.6 * exp(-(x - 1.5)^2 - y^2)]
boundaries:
  cylinder: wall
  farfield: {type: farfield, velocity: [1, 0]}
time: {end: 60}
output:
  interval: 0.5
  fields: [velocity, pressure, vorticity]
monitors:
  cylinder:
    type: force
    boundaries: [cylinder]
    reference: {velocity: [1, 0], area: 1, length: 1}
