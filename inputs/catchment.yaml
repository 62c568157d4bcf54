# A storm of half an hour on a valley with side gullies. The column outlet.xmin.volume of history.csv is the
# hydrograph, in m3/s. For real terrain, use `mesh: {raster: FILE}` and leave out `bed`.
title: Rain on a catchment
mesh:
  box: {cells: [150, 100], from: [0, -500], to: [1500, 500]}
model:
  name: shallow_water
  bed: >-
    0.02 * x + 0.08 * sqrt((y - 60 * sin(x / 200))^2 + 30^2)
    + 2.5 * tanh((y - 60 * sin(x / 200)) / 150)^2 * sin((x - 0.6 * abs(y)) / 45)
  manning: {value: 0.06, patches: [{where: abs(y - 60 * sin(x / 200)) < 30, set: 0.035}]}
initial: {depth: 0}
sources:
  storm: {type: rain, rate: {table: [[0, 0], [600, 90], [1800, 0]]}}
boundaries:
  xmin: outflow
  default: wall
time: {end: 3600}
output:
  interval: 120
  maps: {fields: [max_depth]}
monitors:
  outlet: {type: flux, boundaries: xmin}
