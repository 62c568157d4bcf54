/* A model's flux alone, for tests/end_to_end/test_single.py, which looks for doubles in its PTX. */
#include FF_MODEL_HEADER

__global__ void flux_of_a_face(ff_physics physics, const face_frame *frame, const face_side *sides,
                               face_flux *flux)
{
    physics_from_floats(&physics);
    *flux = model_flux(&physics, frame, sides, sides + 1);
}
