// A wind tunnel, 3 long and 1 high, with a step 0.2 high that starts at 0.6. Make the mesh again with
//     gmsh -2 forward_step.geo
size = 1 / 25;

Point(1) = {0, 0, 0, size};
Point(2) = {0.6, 0, 0, size};
Point(3) = {0.6, 0.2, 0, size / 2}; // the corner is the centre of an expansion
Point(4) = {3, 0.2, 0, size};
Point(5) = {3, 1, 0, size};
Point(6) = {0, 1, 0, size};
For i In {1:6}
  Line(i) = {i, i % 6 + 1};
EndFor
Curve Loop(1) = {1:6};
Plane Surface(1) = {1};

Physical Curve("inlet") = {6};
Physical Curve("outlet") = {4};
Physical Curve("step") = {2, 3};
Physical Curve("tunnel") = {1, 5};
Physical Surface("air") = {1};
