# An isentropic vortex (Shu 1998, ICASE report 97-65) drifts once across a periodic square of irregular
# triangles. It should come back unchanged, so the last row of history.csv gives the scheme's error.
# Add --set mesh.refine=1 and the error falls by a factor of about four.
title: Isentropic vortex
mesh:
  box: {cells: [80, 80], from: [-5, -5], to: [5, 5], shape: triangle, jitter: 0.2}
  periodic: [[xmin, xmax], [ymin, ymax]]
model: {name: euler, gamma: 1.4}
constants:
  swirl: 5 / (2 * pi)
  cooling: 0.4 / 2.8 * swirl^2 # (gamma - 1) / (2 gamma) swirl^2
initial:
  density: &density (1 - cooling * exp(1 - x^2 - y^2))^2.5
  pressure: (1 - cooling * exp(1 - x^2 - y^2))^3.5
  velocity:
    - 1 - swirl * y * exp((1 - x^2 - y^2) / 2)
    - 1 + swirl * x * exp((1 - x^2 - y^2) / 2)
numerics: {limiter: none} # the flow is smooth
time: {end: 10}
output:
  interval: 0.25
  fields: [density, velocity, pressure, vorticity]
monitors:
  change: {type: error, field: density, exact: *density}
