# Sod's shock tube (J. Comput. Phys. 27, 1978): a diaphragm bursts between two gases at rest.
# An expansion runs to the left; a contact and a shock run to the right.
title: Shock tube
mesh:
  box: {cells: [400, 4], from: [0, 0], to: [1, 0.01], shape: quad}
model: {name: euler, gamma: 1.4}
constants: {diaphragm: 0.5}
initial:
  density: if(x < diaphragm, 1, 0.125)
  pressure: if(x < diaphragm, 1, 0.1)
boundaries:
  xmin: outflow
  xmax: outflow
  default: slip_wall
time: {end: 0.2}
monitors:
  middle: {type: probe, at: [0.6, 0.005]} # behind the shock, the exact pressure is 0.30313
  profile: {type: average, along: [y]} # the fields along the tube, one table for each frame
