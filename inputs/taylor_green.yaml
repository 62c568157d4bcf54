# Smooth vortices that break down into turbulence. The fall of box.kinetic_energy is the dissipation.
# This grid is for a first look; on a GPU try --set 'mesh.box.cells=[256, 256, 256]'.
title: Taylor-Green vortex at Re 1600
mesh:
  box: {cells: [32, 32, 32], from: [0, 0, 0], to: [2 * pi, 2 * pi, 2 * pi]}
  periodic: [[xmin, xmax], [ymin, ymax], [zmin, zmax]]
constants: {mach_number: 0.2, mean_pressure: 1 / (1.4 * mach_number^2)}
model:
  name: navier_stokes
  gas_constant: 1
  viscosity: 1 / 1600
initial:
  velocity: [sin(x) * cos(y) * cos(z), -cos(x) * sin(y) * cos(z), 0]
  pressure: mean_pressure + (cos(2 * x) + cos(2 * y)) * (cos(2 * z) + 2) / 16
  temperature: mean_pressure
time: {end: 10}
output:
  interval: 1
  fields: [velocity, pressure, vorticity]
monitors:
  box: {type: integral}
