// A plate with growing layers of prisms on it, under tetrahedra that grow away from its middle.
Point(1) = {-1, -1, 0}; Point(2) = {1, -1, 0}; Point(3) = {1, 1, 0}; Point(4) = {-1, 1, 0};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
Curve Loop(1) = {1:4};
Plane Surface(1) = {1};
For i In {0:7}
  counts[i] = 1; heights[i] = (1.3^(i + 1) - 1) / (1.3^8 - 1);
EndFor
layers[] = Extrude {0, 0, 0.06} { Surface{1}; Layers{counts[], heights[]}; Recombine; };
above[] = Extrude {0, 0, 1} { Surface{layers[0]}; };

Field[1] = MathEval;
Field[1].F = "0.012 + 0.055 * Sqrt(x * x + y * y + z * z)";
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;

Physical Surface("body") = {1};
Physical Volume("gas") = {layers[1], above[1]};
