// A NACA 0012 of chord 1 with a closed trailing edge, in a circle of 40 chords.
// gmsh -2 naca0012.geo makes naca0012.msh; -clscale 0.5 halves the cells' size.
stations = 80;
radius = 40;

// Points run from the trailing edge over the top to the nose, and back underneath.
For i In {0 : 2 * stations - 1}
  x = (1 + Cos(Pi * i / stations)) / 2;
  y = 0.6 * (0.2969 * Sqrt(x) - 0.1260 * x - 0.3516 * x^2 + 0.2843 * x^3 - 0.1036 * x^4);
  Point(1 + i) = {x, (i < stations ? y : -y), 0};
EndFor
Spline(1) = {1 : stations + 1};
Spline(2) = {stations + 1 : 2 * stations, 1};

Point(1000) = {0.5, 0, 0};
Point(1001) = {0.5 + radius, 0, 0};
Point(1002) = {0.5 - radius, 0, 0};
Circle(3) = {1001, 1000, 1002};
Circle(4) = {1002, 1000, 1001};

Curve Loop(1) = {3, 4};
Curve Loop(2) = {1, 2};
Plane Surface(1) = {1, 2};
Physical Curve("airfoil") = {1, 2};
Physical Curve("farfield") = {3, 4};
Physical Surface("air") = {1};

// Cells grow with the distance from the surface, and from both edges.
Field[1] = Distance;
Field[1].CurvesList = {1, 2};
Field[1].NumPointsPerCurve = 200;
Field[2] = Distance;
Field[2].PointsList = {1, stations + 1};
Field[3] = MathEval;
Field[3].F = "Min(0.014 + 0.11 * F1 + 0.1 * F1^2 / (1 + F1), 0.003 + 0.25 * F2)";
Background Field = 3;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.Smoothing = 5;
