# A dam fails at once, and its reservoir runs down a dry, winding valley past a knoll.
# max_depth.tif and arrival_time.tif in the output folder open in a GIS.
title: Dam break in a valley
mesh:
  box: {cells: [200, 60], to: [2000, 600], shape: triangle}
constants: {dam: 500, bend: 70}
model:
  name: shallow_water
  bed: >-
    20 - 0.01 * x + 35 * (1 - exp(-((y - 300 - bend * sin(x / 170)) / 190)^2))
    + 14 * exp(-((x - 1150)^2 + (y - 330)^2) / 45^2)
  manning: 0.035
initial:
  level: if(x < dam, 36, -100)
boundaries:
  xmax: outflow
  default: wall
time: {end: 150}
output:
  interval: 5
  maps: {fields: [max_depth, arrival_time]}
monitors:
  village: {type: probe, at: [1500, 340]}
