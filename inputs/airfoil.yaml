# Lift, drag and surface pressure of an airfoil with a shock on each side.
# `faceflux-plot out/airfoil` draws Cp, and `faceflux sweep airfoil.yaml --vary initial.angle_of_attack=0:3` a polar.
title: NACA 0012 at Mach 0.8
mesh: {file: naca0012.msh}
model: {name: euler}
initial: {mach: 0.8, angle_of_attack: 1.25, pressure: 101325, temperature: 273.15}
boundaries:
  airfoil: slip_wall
  farfield: farfield
time:
  steady: {tolerance: 1e-6}
output:
  fields: [density, velocity, pressure, mach]
monitors:
  wing:
    type: force
    boundaries: [airfoil]
    reference: {area: 1, length: 1, origin: [0.25, 0]}
