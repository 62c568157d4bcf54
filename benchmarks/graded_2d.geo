// A cylinder in a large box: layers of thin quadrilaterals, then triangles that grow a hundredfold.
Point(1) = {0, 0, 0}; Point(2) = {0.5, 0, 0}; Point(3) = {-0.5, 0, 0};
Point(4) = {-10, -10, 0}; Point(5) = {20, -10, 0}; Point(6) = {20, 10, 0}; Point(7) = {-10, 10, 0};
Circle(1) = {2, 1, 3}; Circle(2) = {3, 1, 2};
Line(3) = {4, 5}; Line(4) = {5, 6}; Line(5) = {6, 7}; Line(6) = {7, 4};
Curve Loop(1) = {3:6}; Curve Loop(2) = {1, 2};
Plane Surface(1) = {1, 2};

Field[1] = MathEval;
Field[1].F = "0.003 + 0.014 * Abs(Sqrt(x * x + y * y) - 0.5)";
Background Field = 1;
Field[2] = BoundaryLayer;
Field[2].CurvesList = {1, 2}; Field[2].Size = 1e-4; Field[2].Ratio = 1.12; Field[2].Thickness = 0.025;
Field[2].Quads = 1;
BoundaryLayer Field = 2;
Mesh.MeshSizeExtendFromBoundary = 0;

Physical Curve("body") = {1, 2};
Physical Curve("far") = {3:6};
Physical Surface("gas") = {1};
