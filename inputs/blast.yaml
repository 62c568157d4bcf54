# A ball of gas at high pressure bursts between a floor and a ceiling (Langseth and LeVeque, J. Comput. Phys.
# 165, 2000). The mesh holds a quarter of the space; the planes x = 0 and y = 0 are mirrors.
title: Blast between two walls
mesh:
  box: {cells: [60, 60, 40], from: [0, 0, 0], to: [1.5, 1.5, 1]}
model: {name: euler, gamma: 1.4}
constants: {radius: 0.2, height: 0.4}
initial:
  density: 1
  pressure: if(x^2 + y^2 + (z - height)^2 < radius^2, 5, 1)
boundaries:
  xmin: symmetry
  ymin: symmetry
  xmax: outflow
  ymax: outflow
  default: slip_wall
time: {end: 0.7}
output: {interval: 0.05}
monitors:
  floor: {type: probe, at: [0.01, 0.01, 0.01]}
  gas: {type: integral}
