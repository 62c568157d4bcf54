mesh: {box: {cells: [3, 1], to: [9, 3]}}
model: {name: shallow_water, bed: {raster: ground.asc}}
initial: {level: 2 - 0.1 * x}
boundaries: {default: wall}
time: {steps: 3}
output: {every: 0, fields: [depth, bed]}
