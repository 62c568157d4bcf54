# A slotted disc, a cone and a hump turn once (LeVeque 1996, SIAM J. Numer. Anal. 33). The last frame should
# look like the first, and no value leaves the range 0 to 1.
title: Rotating shapes
mesh:
  box: {cells: [128, 128], shape: triangle}
constants: {radius: 0.15}
model:
  name: transport
  velocity: [2 * pi * (0.5 - y), 2 * pi * (x - 0.5)]
initial:
  concentration: >-
    if((x - 0.5)^2 + (y - 0.75)^2 < radius^2 && (abs(x - 0.5) > 0.025 || y > 0.85), 1, 0)
    + max(0, 1 - sqrt((x - 0.5)^2 + (y - 0.25)^2) / radius)
    + (1 + cos(pi * min(1, sqrt((x - 0.25)^2 + (y - 0.5)^2) / radius))) / 4
boundaries:
  default: {type: value, concentration: 0}
time: {end: 1}
output: {interval: 0.025}
