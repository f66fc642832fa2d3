// With -DLARGE, the program's module is too large to patch eagerly, as a framework's are.
#ifdef LARGE
__device__ int ballast[10 << 20] = {1};
extern "C" __global__ void uses_ballast(int* out) { out[0] = ballast[out[1]]; }
#endif
