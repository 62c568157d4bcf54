"""The lift of a NACA 0012 from -2 to 4 degrees, beside thin-airfoil theory. Results go to out/polar."""

import math

import numpy as np

import faceflux

MACH, THICKNESS = 0.3, 0.12
angles, lift = [-2, 0, 2, 4], []
for angle in angles:
    results = faceflux.run(
        faceflux.paths.inputs() / "airfoil.yaml",
        output=f"out/polar/{angle}",
        set={"initial.mach": MACH, "initial.angle_of_attack": angle},
        overwrite=True,
    )
    lift.append(results.history["wing.cl"][-1])
    least_cp = results.surfaces["airfoil"].frames[-1]["cp"].min()
    print(f"{angle:3} degrees: cl = {lift[-1]:7.4f}, least cp = {least_cp:.3f}")

thin = 2 * math.pi / math.sqrt(1 - MACH**2)  # with Prandtl and Glauert's factor
print(f"lift slope: {np.polyfit(np.radians(angles), lift, 1)[0]:.3f} per radian")
print(f"thin airfoil: {thin:.3f}, and as thick a Joukowski airfoil: {thin * (1 + 0.77 * THICKNESS):.3f}")
