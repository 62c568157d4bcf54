// A cylinder of diameter 1 in a ring of regular cells, with a finer band along its wake.
// gmsh -2 cylinder.geo makes cylinder.msh. The cells at the wall set the time step, so none are smaller.
Point(1) = {0, 0, 0};
For i In {0 : 3}
  Point(10 + i) = {0.5 * Cos(i * Pi / 2), 0.5 * Sin(i * Pi / 2), 0};
  Point(20 + i) = {1.1 * Cos(i * Pi / 2), 1.1 * Sin(i * Pi / 2), 0};
EndFor
For i In {0 : 3}
  Circle(10 + i) = {10 + i, 1, 10 + (i + 1) % 4};
  Circle(20 + i) = {20 + i, 1, 20 + (i + 1) % 4};
  Line(30 + i) = {10 + i, 20 + i};
EndFor
For i In {0 : 3}
  Curve Loop(10 + i) = {30 + i, 20 + i, -(30 + (i + 1) % 4), -(10 + i)};
  Plane Surface(10 + i) = {10 + i};
EndFor
Transfinite Curve{10 : 13, 20 : 23} = 17;
Transfinite Curve{30 : 33} = 11 Using Progression 1.11;
Transfinite Surface{10 : 13};

Point(40) = {-25, -25, 0};
Point(41) = {40, -25, 0};
Point(42) = {40, 25, 0};
Point(43) = {-25, 25, 0};
For i In {0 : 3}
  Line(40 + i) = {40 + i, 40 + (i + 1) % 4};
EndFor
Curve Loop(1) = {40 : 43};
Curve Loop(2) = {20 : 23};
Plane Surface(1) = {1, 2};
Recombine Surface{1, 10 : 13};

Physical Curve("cylinder") = {10 : 13};
Physical Curve("farfield") = {40 : 43};
Physical Surface("air") = {1, 10 : 13};

Field[1] = MathEval;
Field[1].F = "0.11 + 0.01 * Abs(x) + 0.22 * Sqrt(Max(Abs(y) - 1.1 - 0.07 * Abs(x), 0)^2 + Max(Abs(x - 8) - 9, 0)^2)";
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.Smoothing = 5;
